# What goes wrong in the demo's shop. Fault.java says what the keys mean.
- weight: 420
  type: error
  service: checkout
  releases: [2.4.0, 2.5.0]
  users: 600
  error: java.lang.NullPointerException
  message: Cannot invoke "Address.postalCode()" because "address" is null
  path: /checkout/shipping
  trace:
    - com.example.shop.shipping.RateCalculator.zoneFor RateCalculator.java:88
    - com.example.shop.shipping.RateCalculator.quote RateCalculator.java:41
    - com.example.shop.checkout.CheckoutController.shipping CheckoutController.java:132
    - java.lang.Thread.run Thread.java:840
- weight: 170
  type: error
  service: browser
  users: 900
  error: TypeError
  message: Cannot read properties of undefined (reading 'price')
  path: /products/#
  trace:
    - renderVariant https://shop.example.com/assets/product.js:214
    - onSelect https://shop.example.com/assets/product.js:97
- weight: 130
  type: error
  service: worker
  users: 0
  error: java.net.SocketTimeoutException
  message: Read timed out
  trace:
    - sun.nio.ch.NioSocketImpl.timedRead NioSocketImpl.java:288
    - com.example.shop.stock.WarehouseClient.fetchLevels WarehouseClient.java:64
    - com.example.shop.stock.StockSync.run StockSync.java:29
- weight: 110
  type: error
  service: checkout
  releases: [2.3.0, 2.3.1]
  users: 300
  error: java.lang.ArithmeticException
  message: Rounding necessary
  path: /cart
  trace:
    - java.math.BigDecimal.setScale BigDecimal.java:2961
    - com.example.shop.cart.Discount.applyTo Discount.java:52
    - com.example.shop.cart.Cart.total Cart.java:118
- weight: 70
  type: error
  service: checkout
  users: 450
  error: com.example.shop.payment.CardDeclinedException
  message: "The card for order # was declined: insufficient funds"
  path: /checkout/pay
  trace:
    - com.example.shop.payment.Gateway.charge Gateway.java:143
    - com.example.shop.checkout.CheckoutController.pay CheckoutController.java:187
- weight: 90
  type: error
  service: storefront
  releases: [2.5.0]
  users: 350
  error: RangeError
  message: Invalid time value
  path: /account/orders
  trace:
    - formatDeliveryDate /app/src/orders/format.js:18
    - listOrders /app/src/orders/routes.js:44
    - processTicksAndRejections node:internal/process/task_queues:95
- weight: 45
  type: error
  service: storefront
  users: 3
  error: SyntaxError
  message: Unexpected end of JSON input
  path: /wishlist
  trace:
    - readWishlistCookie /app/src/wishlist/cookie.js:12
    - showWishlist /app/src/wishlist/routes.js:21
- weight: 30
  type: error
  service: checkout
  users: 200
  error: java.sql.SQLTransientConnectionException
  message: "Connection is not available, request timed out after #ms"
  path: /checkout/confirm
  trace:
    - com.example.shop.orders.OrderStore.insert OrderStore.java:73
    - com.example.shop.checkout.CheckoutController.confirm CheckoutController.java:221
- weight: 22
  type: error
  service: browser
  users: 500
  error: ChunkLoadError
  message: "Loading chunk # failed"
  path: /checkout
  trace:
    - loadRoute https://shop.example.com/assets/router.js:58
    - navigate https://shop.example.com/assets/router.js:31
- weight: 12
  type: error
  service: storefront
  users: 250
  error: Error
  message: connect ECONNREFUSED 192.0.2.17:6379
  path: /search
  trace:
    - cachedSuggestions /app/src/search/cache.js:37
    - search /app/src/search/routes.js:15
- weight: 6
  type: error
  service: worker
  users: 40
  error: java.lang.IllegalStateException
  message: "Order # is already refunded"
  trace:
    - com.example.shop.orders.Order.refund Order.java:204
    - com.example.shop.returns.ReturnProcessor.settle ReturnProcessor.java:91
- weight: 4
  type: error
  service: worker
  releases: [2.5.0]
  users: 0
  error: java.lang.OutOfMemoryError
  message: Java heap space
  trace:
    - java.util.Arrays.copyOf Arrays.java:3537
    - com.example.shop.reports.SalesExport.render SalesExport.java:156
- weight: 2
  type: error
  service: checkout
  users: 100
  error: java.util.ConcurrentModificationException
  message: The cart changed during a merge
  path: /login
  trace:
    - java.util.ArrayList$Itr.next ArrayList.java:967
    - com.example.shop.cart.Cart.mergeGuestCart Cart.java:171
- weight: 85
  type: log
  service: storefront
  users: 700
  source: shop.search.QueryTimer
  level: warn
  message: "Slow search: # ms"
  path: /search
- weight: 35
  type: log
  service: worker
  users: 150
  source: com.example.shop.mail.Mailer
  level: error
  message: "The receipt for order # bounced"
- weight: 16
  type: log
  service: checkout
  users: 0
  source: com.example.shop.tax.RateCache
  level: warn
  message: "Tax rates are # seconds old"
- weight: 40
  type: "404"
  service: storefront
  users: 800
  source: /collections/summer-sale
  path: /collections/summer-sale
- weight: 9
  type: "404"
  service: storefront
  users: 800
  source: /apple-touch-icon.png
  path: /apple-touch-icon.png
