package dev.stackroll.http.core;

import dev.stackroll.model.Problem;
import dev.stackroll.protocol.body.PostBody;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.FileUpload;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.codec.http.multipart.HttpPostRequestDecoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the file in a request's body, which may be compressed, a form, or a file of gzip. */
record UploadedFile(@Nullable String contentEncoding, @Nullable String contentType, int maxBytes) {
  /** Decompressing is slow, so keep it off the event loop. */
  byte[] unpack(byte[] sent) {
    byte[] body =
        contentEncoding == null ? sent : PostBody.inflate(sent, contentEncoding, maxBytes);
    byte[] file = contentType == null ? body : fileIfForm(body, contentType);
    return isGzip(file) ? PostBody.inflate(file, "gzip", maxBytes) : file;
  }

  private static byte[] fileIfForm(byte[] body, String type) {
    var request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(body));
    request.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
    try {
      return HttpPostRequestDecoder.isMultipart(request)
          ? onlyFileOf(
              new HttpPostMultipartRequestDecoder(new DefaultHttpDataFactory(false), request))
          : body;
    } catch (DecoderException | IndexOutOfBoundsException | IllegalArgumentException damaged) {
      // Netty throws the last two for an empty boundary and for an unknown charset.
      throw Problem.invalidBody("The form cannot be read. Send the file as the body.", damaged);
    }
  }

  private static byte[] onlyFileOf(HttpPostMultipartRequestDecoder form) {
    try {
      List<FileUpload> files =
          form.getBodyHttpDatas().stream()
              .filter(FileUpload.class::isInstance)
              .map(FileUpload.class::cast)
              .toList();
      if (files.size() != 1) {
        throw Problem.invalidBody(
            "The form holds %d files. Send one in each request.".formatted(files.size()));
      }
      return ByteBufUtil.getBytes(files.get(0).content());
    } finally {
      form.destroy();
    }
  }

  private static boolean isGzip(byte[] bytes) {
    return bytes.length >= 2 && bytes[0] == 0x1F && bytes[1] == (byte) 0x8B;
  }
}
