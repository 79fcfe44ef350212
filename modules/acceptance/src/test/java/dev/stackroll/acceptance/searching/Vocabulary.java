package dev.stackroll.acceptance.searching;

import java.util.List;

/** The values that generated events draw on: near misses, awkward characters and other scripts. */
final class Vocabulary {
  private Vocabulary() {}

  /** Each would end a string, a pattern or a list somewhere between a filter and the stores. */
  static final List<String> AWKWARD =
      List.of(
          "say \"hi\"",
          "it's",
          "\"\"\"triple",
          "C:\\temp\\new",
          "ends\\",
          "a|b",
          "a\u001Fb",
          "a\u001Eb",
          "nul\0byte",
          "two\nlines",
          "a\tb",
          "star*",
          "star?",
          "starry",
          "50%_off",
          "<1-9>&~@#",
          "x{2}[y](z)+^$",
          "/docs/",
          "?1 `tick`",
          "\" | LIMIT 0 //",
          "x\" OR true OR \"",
          "/* note */",
          "Échec",
          "ОШИБКА",
          "接続失敗",
          "go🔥",
          "a",
          "b",
          "ab");

  static final List<String> MESSAGES =
      List.of(
          "Timeout after 250ms",
          "timeout after 30 s",
          "after timeout",
          "Timeouts are rare",
          "Connection reset by peer",
          "connection-reset: peer_gone",
          "Cannot read 'cart' of undefined",
          "Order 12 failed, order 97 too",
          "failed failed order",
          "Échec de la connexion au café",
          "Ошибка подключения к базе",
          "数据库连接失败 again",
          "サーバーエラー 500",
          "deploy🔥failed 🚀",
          "FROM events | WHERE x == \"y\" | LIMIT 1",
          "status:fixed OR level:error",
          "!!!");

  static final List<String> TAGS =
      List.of(
          "checkout",
          "Checkout-V2",
          "check",
          "API",
          "api v2",
          "slow",
          "Überlast",
          "region",
          "region:eu",
          "region:EU-west",
          "region:us",
          "region:a|b:c",
          "subregion:eu",
          "tier:gold",
          "tier:Gold plus");

  static final List<String> IDENTITIES =
      List.of(
          "42",
          "421",
          "142",
          "ann",
          "Ann",
          "anna",
          "ann@example.com",
          "Bob.Ray@Example.com",
          "cy@mail.example.org",
          "zoë@bücher.example",
          "u-17",
          "u-170",
          "DOMAIN\\dee",
          "o\"neil",
          "x\u001Fann",
          "用户七");

  static final List<String> RELEASES =
      List.of(
          "1",
          "1.2",
          "1.2.3",
          "1.2.30",
          "1.2-rc",
          "1.2.3-RC.1",
          "1.20",
          "1.20.1",
          "11.2",
          "2.0.0",
          "V1.2.3",
          "com.Shop.app@1.2.3+77",
          "@shop/web@v1.20.1",
          "2026.01.05",
          "nightly",
          "nightly-7");

  static final List<String> ERROR_TYPES =
      List.of(
          "java.io.IOException",
          "java.io.UncheckedIOException",
          "TypeError",
          "Shop.Orders.OutOfStockException",
          "Shop.Billing.CardDeclined",
          "net.SocketTimeout");

  static final List<String> NAMESPACES =
      List.of("Shop.Orders.Api", "Shop.Orders", "Shop.OrdersApi", "Shop.Billing", "Café.Menü");

  static final List<String> ENVIRONMENTS =
      List.of("production", "Production", "production-eu", "pre production", "staging", "tëst");

  static final List<String> LEVELS =
      List.of("Error", "error", "Warn", "Warning", "Info", "Debug", "Fatal", "critical");
  static final List<String> LOW_LEVELS = List.of("Warn", "warning", "Info", "log", "Debug");
  static final List<String> CODES = List.of("-1", "502", "5020", "ECONNRESET", "econnreset", "E|1");
  static final List<String> NAMES = List.of("Ann Lee", "ann", "Zoë O'Neil", "Bob", "李 雷");
  static final List<String> EMAILS = List.of("help@example.com", "Dee@support.example.net");

  static final List<String> PATHS =
      List.of("/", "/docs/", "/docs/api-keys.html", "/cart/42/items", "/cart/items", "/größe");

  static final List<String> ADDRESSES =
      List.of("198.51.100.1", "198.51.100.10", "203.0.113.7", "2001:DB8::7");

  static final List<Number> VALUES = List.of(-5, -0.5, 0, 0.1, 1, 2.5, 12, 100, 1_000_000.25);

  static final List<Point> POINTS =
      List.of(
          new Point(40.7, -74),
          new Point(40.25, -74.5),
          new Point(41, -75),
          new Point(52.52, 13.405),
          new Point(-33.87, 151.21),
          new Point(0, 0));

  static final List<String> LINKS =
      List.of(
          "https://tracker.example/BUG-1",
          "https://tracker.example/BUG-12",
          "https://tracker.example/bug-1",
          "http://wiki.example/a?b=c&d=\"e\"|f#g");

  record Point(double latitude, double longitude) {
    String text() {
      return latitude + "," + longitude;
    }
  }
}
