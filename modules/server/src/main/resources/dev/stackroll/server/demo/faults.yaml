# What goes wrong in the demo's shop. Service.java and Fault.java say what the keys mean.
- name: browser
  root: https://shop.example.com/assets/
  callers: >-
    flushJobs https://cdn.jsdelivr.net/npm/vue@3/dist/vue.global.js:2418
  faults:
    - error: "TypeError: Cannot read properties of null (reading 'offsetWidth')"
      page: /products/*
      per_mille: 24
      trace: measureSlides ~gallery.js:64 < onResize ~gallery.js:31
      code: |
        function measureSlides(gallery) {
          const strip = gallery.querySelector('.thumbnails');
        > const visible = Math.floor(strip.offsetWidth / THUMBNAIL_WIDTH);
          gallery.dataset.visible = String(visible);
        }
    - error: "TypeError: Cannot read properties of undefined (reading 'price')"
      page: /products/*
      per_mille: 3
      drives_away: 0.2
      trace: renderVariant ~product.js:214 < onSelect ~product.js:97
      code: |
        function renderVariant(product, sku) {
          const variant = product.variants.find((each) => each.sku === sku);
        > priceLabel.textContent = formatMoney(variant.price);
          addButton.disabled = variant.stock === 0;
        }
    - error: "QuotaExceededError: The quota has been exceeded."
      page: /products/*
      per_mille: 4
      agent: Version/
      trace: rememberViewed ~recent.js:22 < showProduct ~product.js:41
    - error: "ChunkLoadError: Loading chunk # failed"
      page: /checkout
      per_mille: 9
      drives_away: 0.3
      trace: loadRoute ~router.js:58 < navigate ~router.js:31
    - error: "Error: ResizeObserver loop completed with undelivered notifications."
      page: /
      per_mille: 4
      ignored: true
      trace: watchHeader ~layout.js:17
    - error: "TypeError: window.requestIdleCallback is not a function"
      page: /blog/*
      per_mille: 30
      agent: Version/
      releases: [2.3.0, 2.3.1]
      fixed_in: 2.4.0
      trace: deferComments ~blog.js:12 < showArticle ~blog.js:55
    - error: "RangeError: Invalid currency code : undefined"
      page: /products
      per_mille: 14
      releases: [2.5.0]
      trace: formatMoney ~money.js:9 < renderCard ~listing.js:88 < renderGrid ~listing.js:61
      code: |
        export function formatMoney(amount, currency) {
        > const format = new Intl.NumberFormat(locale, { style: 'currency', currency });
          return format.format(amount);
        }
    - {error: "TypeError: Failed to fetch", page: /cart, per_mille: 7, trace: refreshTotals ~cart.js:73 < onQuantity ~cart.js:40}
    - {error: "AbortError: The user aborted a request.", page: /products, per_mille: 2, ignored: true, trace: suggest ~search.js:36 < onInput ~search.js:19}
    - {error: "NotAllowedError: play() failed because the user didn't interact with the document first.", page: /, per_mille: 2, trace: startHeroVideo ~hero.js:28}
    - {error: "ReferenceError: consentBanner is not defined", page: /, per_mille: 9, releases: [2.4.0], fixed_in: 2.4.1, trace: askConsent ~consent.js:14 < boot ~main.js:22}
    - {error: "SyntaxError: Unexpected token '<', \"<!DOCTYPE \"... is not valid JSON", page: /products/*, per_mille: 0.8, trace: loadReviews ~reviews.js:47 < showProduct ~product.js:44}
    - {error: "URIError: URI malformed", page: /products, per_mille: 1.5, trace: readFilters ~filters.js:25 < showListing ~listing.js:18}
    - {error: "SecurityError: The operation is insecure.", page: /, per_mille: 16, agent: Firefox/, trace: readTheme ~theme.js:6 < boot ~main.js:15}
    - {error: "TypeError: couponInput.value.trimAll is not a function", page: /cart, per_mille: 30, releases: [2.5.0], trace: applyCoupon ~coupon.js:33 < onSubmit ~cart.js:102}
    - {error: "NotFoundError: Failed to execute 'removeChild' on 'Node'", page: /blog/*, per_mille: 3, trace: closeLightbox ~lightbox.js:71 < onKey ~lightbox.js:24}
    - {error: "TypeError: Cannot set properties of null (setting 'innerText')", page: /thanks, per_mille: 12, trace: showOrderNumber ~thanks.js:19}
    - {error: "InvalidStateError: The source image could not be decoded.", page: /products/*, per_mille: 0.7, trace: zoomImage ~zoom.js:52 < onPointerMove ~zoom.js:20}

- name: storefront
  root: /app/src/
  callers: >-
    Layer.handle /app/node_modules/express/lib/router/layer.js:95
    < next /app/node_modules/express/lib/router/route.js:149
    < processTicksAndRejections node:internal/process/task_queues:95
  faults:
    - error: "RangeError: Invalid time value"
      page: /products/*
      per_mille: 9
      releases: [2.5.0]
      trace: formatDeliveryDate ~delivery/format.js:18 < showProduct ~products/routes.js:44
      code: |
        export function formatDeliveryDate(estimate, locale) {
          const earliest = new Date(estimate.earliest);
        > return new Intl.DateTimeFormat(locale, LONG_DATE).format(earliest);
        }
    - error: "SearchUnavailable: Suggestions are not available"
      page: /products
      per_mille: 2
      trace: search ~search/routes.js:15
      cause: "Error: connect ECONNREFUSED 192.0.2.17:6379"
      cause_trace: >-
        RedisSocket.connect /app/node_modules/@redis/client/dist/lib/client/socket.js:208
        < cachedSuggestions ~search/cache.js:37
    - error: "SyntaxError: Unexpected end of JSON input"
      page: /
      per_mille: 1.5
      trace: readWishlistCookie ~wishlist/cookie.js:12 < showHome ~home/routes.js:21
      code: |
        export function readWishlistCookie(request) {
          const saved = request.cookies.wishlist ?? '[]';
        > return JSON.parse(saved);
        }
    - {error: "TemplateError: The partial 'author-box' could not be found", page: /blog/*, per_mille: 14, releases: [2.4.0, 2.4.1], fixed_in: 2.5.0, trace: renderArticle ~blog/render.js:58 < showArticle ~blog/routes.js:27}
    - {error: "TimeoutError: Recommendations took longer than # ms", page: /products/*, per_mille: 1.2, trace: fetchRelated ~products/related.js:31 < showProduct ~products/routes.js:52}
    - {error: "TypeError: facets.map is not a function", page: /products, per_mille: 1.4, trace: buildFacets ~search/facets.js:40 < listProducts ~products/routes.js:23}
    - {error: "ForbiddenError: invalid csrf token", page: /cart, per_mille: 5, trace: checkForm ~security/forms.js:29 < updateCart ~cart/routes.js:66}
    - {error: "Error: Input buffer contains unsupported image format", daily: 0.9, trace: Sharp.toBuffer /app/node_modules/sharp/lib/output.js:163 < makeThumbnail ~images/resize.js:24}
    - {error: "PayloadTooLargeError: request entity too large", daily: 0.4, trace: acceptReviewPhoto ~reviews/upload.js:19}
    - {error: "Error: ENOENT: no such file or directory, open '/app/public/sitemap-#.xml'", daily: 0.7, trace: serveSitemap ~seo/sitemap.js:35}
    - {error: "JsonWebTokenError: jwt malformed", daily: 1.1, trace: verifyLink ~account/links.js:48 < unsubscribe ~account/routes.js:91}
    - {type: log, level: warn, source: shop.search.QueryTimer, message: "Slow search: # ms", page: /products, per_mille: 22}
    - {type: log, level: warn, source: shop.i18n.Translations, message: "No translation for key product.care.#", page: /products/*, per_mille: 5}
    - {type: log, level: info, source: shop.cache.PageCache, message: "Evicted # pages under memory pressure", daily: 1.5}
    - {type: log, level: warn, source: shop.security.RateLimit, message: "Throttled # sign-in attempts", daily: 0.8}
    - {type: "404", source: /collections/summer-sale, daily: 2.2}
    - {type: "404", source: /apple-touch-icon.png, daily: 1.6, ignored: true}
    - {type: "404", source: /products/brass-doorstop, daily: 0.8}
    - {type: "404", source: /blog/feed, daily: 0.5}

- name: checkout
  root: com.example.shop.
  callers: >-
    org.springframework.web.method.support.InvocableHandlerMethod.doInvoke:255
    < org.springframework.web.servlet.DispatcherServlet.doDispatch:1089
    < org.apache.catalina.core.ApplicationFilterChain.doFilter:140
    < java.lang.Thread.run:840
  faults:
    - error: "com.example.shop.checkout.CheckoutException: Shipping could not be quoted for order #"
      page: /checkout
      per_mille: 420
      drives_away: 0.85
      releases: [2.5.0]
      trace: ~checkout.ShippingStep.quote:57 < ~checkout.CheckoutController.shipping:132
      cause: 'java.lang.NullPointerException: Cannot invoke "Address.postalCode()" because "address" is null'
      cause_trace: ~shipping.RateCalculator.zoneFor:88 < ~shipping.RateCalculator.quote:41 < ~checkout.ShippingStep.quote:54
      code: |
        private Zone zoneFor(Customer customer) {
          Address address = customer.defaultAddress();
        > return zones.containing(address.postalCode());
        }
    - error: "java.lang.ArithmeticException: Rounding necessary"
      page: /cart
      per_mille: 28
      releases: [2.2.0, 2.3.0, 2.3.1, 2.5.0]
      fixed_in: 2.4.0
      trace: java.math.BigDecimal.setScale:2961 < ~cart.Discount.applyTo:52 < ~cart.Cart.total:118
      code: |
        Money applyTo(Money price) {
          BigDecimal reduced = price.amount().multiply(ONE.subtract(rate));
        > return new Money(reduced.setScale(2), price.currency());
        }
    - error: "com.example.shop.payment.CardDeclinedException: The card for order # was declined: insufficient funds"
      page: /checkout
      per_mille: 22
      drives_away: 0.4
      trace: ~payment.Gateway.charge:143 < ~checkout.CheckoutController.pay:187
    - error: "org.springframework.jdbc.CannotGetJdbcConnectionException: Failed to obtain JDBC Connection"
      page: /checkout
      per_mille: 8
      trace: >-
        org.springframework.jdbc.core.JdbcTemplate.update:965
        < ~orders.OrderStore.insert:73 < ~checkout.CheckoutController.confirm:221
      cause: "java.sql.SQLTransientConnectionException: Connection is not available, request timed out after #ms"
      cause_trace: >-
        com.zaxxer.hikari.pool.HikariPool.createTimeoutException:696
        < com.zaxxer.hikari.pool.HikariPool.getConnection:181 < ~orders.OrderStore.insert:73
    - {error: "java.util.ConcurrentModificationException: The cart changed during a merge", page: /cart, per_mille: 4, trace: java.util.ArrayList$Itr.next:967 < ~cart.Cart.mergeGuestCart:171}
    - {error: "com.example.shop.stock.OutOfStockException: Item # sold out while it was in the cart", page: /cart, per_mille: 7, drives_away: 0.3, trace: ~stock.Reservations.hold:66 < ~cart.CartController.review:84}
    - {error: "java.lang.NumberFormatException: For input string: \"#,50\"", page: /checkout, per_mille: 25, releases: [2.4.0, 2.4.1], fixed_in: 2.5.0, trace: java.lang.Double.parseDouble:651 < ~giftcards.GiftCardForm.amount:38}
    - {error: "java.lang.IllegalArgumentException: Unknown VAT region #", page: /checkout, per_mille: 7, trace: ~tax.VatTable.rateFor:45 < ~tax.TaxCalculator.addTo:29}
    - {error: "java.time.format.DateTimeParseException: Text '#' could not be parsed at index 0", page: /thanks, per_mille: 10, trace: java.time.LocalDate.parse:430 < ~delivery.Estimate.from:27}
    - {error: "com.example.shop.payment.SignatureException: The signature of callback # does not match", daily: 0.6, trace: ~payment.Callbacks.verify:58 < ~payment.CallbackController.receive:33}
    - {error: "org.springframework.dao.DuplicateKeyException: Payment # is already recorded", daily: 0.5, trace: ~payment.PaymentStore.insert:49 < ~payment.CallbackController.receive:41}
    - {type: log, level: warn, source: com.example.shop.tax.RateCache, message: "Tax rates are # seconds old", daily: 1.3}
    - {type: log, level: error, source: com.example.shop.fraud.Screening, message: "Order # was let through unscreened", daily: 0.4}

- name: worker
  root: com.example.shop.
  callers: java.util.concurrent.ThreadPoolExecutor.runWorker:1136 < java.lang.Thread.run:840
  faults:
    - error: "java.io.UncheckedIOException: Stock levels could not be fetched"
      daily: 3.2
      trace: ~stock.StockSync.run:29
      cause: "java.net.SocketTimeoutException: Read timed out"
      cause_trace: sun.nio.ch.NioSocketImpl.timedRead:288 < okhttp3.internal.connection.RealCall.execute:154 < ~stock.WarehouseClient.fetchLevels:64
      code: |
        Levels fetchLevels(Warehouse warehouse) throws IOException {
          Request request = new Request.Builder().url(warehouse.levelsUrl()).build();
        > try (Response response = http.newCall(request).execute()) {
            return Levels.parse(response.body().byteStream());
          }
    - {error: "java.lang.OutOfMemoryError: Java heap space", daily: 1.6, releases: [2.5.0], trace: java.util.Arrays.copyOf:3537 < ~reports.SalesExport.render:156}
    - {error: "java.lang.IllegalStateException: Order # is already refunded", daily: 0.4, trace: ~orders.Order.refund:204 < ~returns.ReturnProcessor.settle:91}
    - {error: "org.postgresql.util.PSQLException: ERROR: deadlock detected", daily: 2, releases: [2.3.0, 2.3.1, 2.4.0, 2.5.0], fixed_in: 2.4.1, trace: org.postgresql.jdbc.PgStatement.executeBatch:916 < ~stock.StockStore.updateAll:112}
    - {error: "jakarta.mail.SendFailedException: Invalid Addresses", daily: 0.9, trace: jakarta.mail.Transport.send:123 < ~mail.Mailer.deliver:77}
    - {error: "javax.net.ssl.SSLHandshakeException: The carrier's certificate has expired", daily: 4, releases: [2.4.0], fixed_in: 2.4.1, trace: ~shipping.CarrierClient.buyLabel:102 < ~shipping.LabelJob.run:36}
    - {error: "com.fasterxml.jackson.databind.exc.MismatchedInputException: Missing property 'tracking_code'", daily: 1.4, releases: [2.4.0, 2.4.1, 2.5.0], trace: com.fasterxml.jackson.databind.ObjectMapper.readValue:3848 < ~shipping.ParcelUpdates.read:44}
    - {error: "java.util.NoSuchElementException: No value present", daily: 0.5, trace: java.util.Optional.orElseThrow:377 < ~invoices.InvoiceJob.billingAddress:83}
    - {error: "java.nio.file.FileSystemException: /var/exports/orders-#.csv: No space left on device", daily: 0.35, trace: ~reports.OrderArchive.write:61}
    - {error: "java.lang.ClassCastException: String cannot be cast to Long", daily: 1.2, releases: [2.5.0], trace: ~loyalty.PointsJob.award:47}
    - {type: log, level: error, source: com.example.shop.mail.Bounces, message: "The receipt for order # bounced", daily: 1.4}
    - {type: log, level: warn, source: com.example.shop.jobs.Queue, message: "# jobs are waiting", daily: 1}

- name: recommender
  root: /srv/recommender/
  callers: >-
    __protected_call__ /usr/lib/python3/dist-packages/celery/app/trace.py:736
    < trace_task /usr/lib/python3/dist-packages/celery/app/trace.py:453
  faults:
    - error: "KeyError: 'category_id'"
      daily: 1.5
      trace: features_of ~features.py:42 < rebuild_index ~tasks.py:28
      code: |
        def features_of(product):
            price = math.log1p(product["price"])
        >   category = CATEGORIES[product["category_id"]]
            return [price, *category.vector]
    - {error: "ZeroDivisionError: float division by zero", daily: 0.7, trace: similarity ~scoring.py:17 < rank_related ~scoring.py:55}
    - {error: "ValueError: Input contains NaN", daily: 0.5, trace: check_array /usr/lib/python3/dist-packages/sklearn/utils/validation.py:957 < fit_model ~training.py:73}
    - {error: "SoftTimeLimitExceeded: The task ran for more than # seconds", daily: 0.6, trace: load_orders ~training.py:31 < retrain ~tasks.py:51}
    - {error: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xe9 in position #", daily: 1.1, releases: [2.4.1, 2.5.0], trace: read_catalogue ~feeds.py:24 < import_feed ~tasks.py:66}
    - {type: log, level: warn, source: recommender.cold_start, message: "No history for product #, using best sellers", daily: 1.2}
