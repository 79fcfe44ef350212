package dev.stackroll.bench;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import dev.stackroll.bench.InterleavedTiming.Timing;
import java.util.Locale;
import java.util.Map;

/** Draws median times as an SVG picture. Each comparison has a panel with a scale of its own. */
final class BarChart {
  private static final int WIDTH = 720;
  private static final int LINE_HEIGHT = 20;
  private static final int LABEL_WIDTH = 230;
  private static final int MAX_BAR_WIDTH = 400;

  private final StringBuilder panels = new StringBuilder();
  private int height = 0;

  void add(String title, Map<String, Timing> timings) {
    double longest = timings.values().stream().mapToDouble(Timing::median).max().orElseThrow();
    height += LINE_HEIGHT * 3 / 2;
    draw("<text x='10' y='%d' font-weight='bold'>%s</text>", height, escaped(title));
    timings.forEach(
        (name, timing) -> {
          height += LINE_HEIGHT;
          double length = timing.median() / longest * MAX_BAR_WIDTH;
          draw(
              "<text x='10' y='%1$d'>%2$s</text><rect x='%3$d' y='%4$d' width='%5$.1f' height='13'"
                  + " fill='#5b6ee1'/><text x='%6$.1f' y='%1$d'>%7$,.1f ms</text>",
              height,
              escaped(name),
              LABEL_WIDTH,
              height - 11,
              length,
              LABEL_WIDTH + length + 6,
              timing.median());
        });
  }

  String svg() {
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>
        <title>Median times</title><rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """,
        WIDTH,
        height + LINE_HEIGHT,
        panels);
  }

  @FormatMethod
  private void draw(String format, Object... values) {
    panels.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static String escaped(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }
}
