package dev.stackroll.bench.ingest;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Numbered entries, made ahead and kept in a file, so that sending them costs only a copy. */
final class PreparedBodies implements AutoCloseable {
  private static final int ENTRIES_AT_A_TIME = 5_000;

  private final FileChannel file;
  private final long[] offsets;

  PreparedBodies(Path path, int size, IntFunction<byte[]> entry) throws IOException {
    file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    offsets = new long[size + 1];
    var out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 20);
    for (int next = 0; next < size; ) {
      int end = Math.min(size, next + ENTRIES_AT_A_TIME);
      for (byte[] bytes : IntStream.range(next, end).parallel().mapToObj(entry).toList()) {
        out.write(bytes);
        offsets[next + 1] = offsets[next] + bytes.length;
        next++;
      }
    }
    out.flush();
    // Otherwise the kernel would write it out during a measurement.
    file.force(false);
  }

  int size() {
    return offsets.length - 1;
  }

  long meanBytes() {
    return offsets[size()] / size();
  }

  /** Gives the entries in a range, joined end to end. */
  byte[] read(int from, int to) {
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(offsets[to] - offsets[from]));
    try {
      while (bytes.hasRemaining()) {
        file.read(bytes, offsets[from] + bytes.position());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.array();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
