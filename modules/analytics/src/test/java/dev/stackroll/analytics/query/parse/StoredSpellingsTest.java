package dev.stackroll.analytics.query.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stackroll.analytics.query.FilterRules;
import dev.stackroll.filter.FilterLimits;
import dev.stackroll.model.Json;
import dev.stackroll.protocol.tracking.TrackingOptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredSpellingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          utm_campaign:Spring_Sale       ; spring_sale    ; true
          utm_campaign:Spring_Sale       ; Spring_Sale    ; true
          NOT utm_campaign:Spring_Sale   ; spring_sale    ; false
          utm_term:Red*                  ; red shoes      ; true
          utm_term:Red*                  ; Red shoes      ; true
          utm_term:Red*                  ; blue shoes     ; false
          utm_medium:/CPC|(PAID)+.*/     ; paidsocial     ; true
          source:Flyer                   ; flyer          ; true
          source:Google                  ; Google         ; true
          page:/Cart                     ; /cart          ; false
          page:/cart/                    ; /cart          ; true
          page:/cart/                    ; /cart/         ; true
          page:/cart/                    ; /carts         ; false
          page:/v1.2/                    ; /v1.2          ; true
          NOT page:/cart/                ; /cart          ; false
          page:"/cart/"                  ; /cart          ; true
          entry_page:/shop/cart/         ; /shop/cart     ; true
          page:/shop/*/                  ; /shop/lamp     ; true
          page:*/                        ; /cart          ; false
          page:/caf%C3%A9/               ; /caf\u00e9     ; true
          page:/caf%C3%A9/*              ; /caf\u00e9/a   ; true
          page:/                         ; /              ; true
          page:/                         ; ''             ; false
          page:/.*art/                   ; /cart          ; true
          dimensions.path:/cart/         ; /cart          ; false
          hostname:WWW.Shop.example      ; shop.example   ; true
          referrer:www.google.com        ; google.com     ; true
          dimensions.plan:Pro*           ; pro            ; false
          city:Orle\u0301ans             ; Orl\u00e9ans   ; true
          city:Orl\u00e9ans              ; Orle\u0301ans  ; true
          city:Orl\u00e9ans              ; Orleans        ; false
          city:Orle\u0301*               ; Orl\u00e9ans   ; true
          city:/Orle\u0301(ans|ac)/      ; Orl\u00e9ans   ; true
          utm_content:E\u0301TE\u0301    ; \u00e9t\u00e9  ; true
          """)
  void aFilterFindsTheSpellingThatIsStored(String filter, String stored, boolean found) {
    assertThat(DimensionFilterParser.parse(filter, FilterRules.DEFAULT).holds(name -> stored))
        .isEqualTo(found);
  }

  @ParameterizedTest
  @CsvSource({"page:/Cart/, /cart/, true", "page:/Cart/, /cart, false", "page:/Ca*, /cart, true"})
  void aPageIsSpelledByTheProjectsOwnRules(String filter, String stored, boolean found) {
    var settings = Json.object().put("lowercase_paths", true).put("trim_trailing_slash", false);
    var rules =
        new FilterRules(
            FilterLimits.DEFAULT, TrackingOptions.SECTION.read().apply(settings).site());
    assertThat(DimensionFilterParser.parse(filter, rules).holds(name -> stored)).isEqualTo(found);
  }
}
