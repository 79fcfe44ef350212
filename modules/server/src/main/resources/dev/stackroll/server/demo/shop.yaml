# The demo's shop and its audience. Shop.java says what the keys mean.
releases:
  - {name: 2.2.0, days_ago: 62}
  - {name: 2.3.0, days_ago: 45}
  - {name: 2.3.1, days_ago: 33}
  - {name: 2.4.0, days_ago: 20}
  - {name: 2.4.1, days_ago: 13}
  - {name: 2.5.0, days_ago: 6}

# From Monday, and from midnight UTC.
weekdays: [1.08, 1.1, 1.05, 1.02, 0.92, 0.76, 0.9]
hours: [4, 3, 3, 2, 2, 3, 4, 6, 8, 10, 11, 12, 13, 13, 14, 15, 15, 16, 18, 19, 17, 13, 9, 6]

products:
  - {weight: 20, name: desk-lamp, price: 59}
  - {weight: 16, name: pour-over-kettle, price: 74}
  - {weight: 13, name: linen-throw, price: 89}
  - {weight: 11, name: stoneware-mug, price: 18.5}
  - {weight: 9, name: cast-iron-pan, price: 64}
  - {weight: 8, name: oak-side-table, price: 189}
  - {weight: 6, name: wool-rug, price: 249}
  - {weight: 5, name: chef-knife, price: 96}
  - {weight: 4, name: wall-clock, price: 42}
  - {weight: 3, name: plant-stand, price: 35}
  - {weight: 3, name: glass-carafe, price: 27.5}
  - {weight: 2, name: beeswax-candles, price: 14}

articles: [lighting-a-small-room, how-to-season-cast-iron, pour-over-basics, caring-for-linen, gift-guide]

sources:
  - {weight: 270, intent: 1.2, landings: [/, /, /, /products, /products/*]}
  - {weight: 330, intent: 1, referrer: 'https://www.google.com/', landings: [/, /products/*, /products/*, /blog/*]}
  - {weight: 35, intent: 1, referrer: 'https://duckduckgo.com/', landings: [/, /products/*, /blog/*]}
  - {weight: 28, intent: 1, referrer: 'https://www.bing.com/', landings: [/, /products/*, /blog/*]}
  - {weight: 60, intent: 0.7, referrer: 'https://www.instagram.com/', landings: [/, /products/*]}
  - {weight: 40, intent: 0.6, referrer: 'https://www.pinterest.com/', landings: [/products/*, /blog/*]}
  - {weight: 26, intent: 0.4, referrer: 'https://www.reddit.com/', landings: [/blog/*]}
  - {weight: 18, intent: 0.7, referrer: 'https://www.youtube.com/', landings: [/, /products/*]}
  - {weight: 20, intent: 1.1, referrer: 'https://chatgpt.com/', landings: [/products/*, /blog/*]}
  - {weight: 22, intent: 1.1, referrer: 'https://reviews.example.org/best-of-the-year', landings: [/products/*]}
  - weight: 70
    intent: 1.3
    referrer: https://www.google.com/
    query: utm_source=google&utm_medium=cpc&utm_campaign=home-essentials
    landings: [/products, /products/*]
  - weight: 35
    intent: 0.9
    referrer: https://www.facebook.com/
    query: utm_source=facebook&utm_medium=paid_social&utm_campaign=retargeting
    landings: [/products/*]
  - weight: 46
    intent: 1.5
    query: utm_source=newsletter&utm_medium=email&utm_campaign=weekly-picks
    landings: [/products, /products/*, /blog/*]

campaign:
  days_ago: 11
  lift: [0.9, 0.45, 0.2, 0.08]
  sources:
    - weight: 3
      intent: 1.5
      query: utm_source=newsletter&utm_medium=email&utm_campaign=anniversary-sale
      landings: [/, /products, /products]
    - weight: 2
      intent: 1
      referrer: https://www.instagram.com/
      query: utm_source=instagram&utm_medium=paid_social&utm_campaign=anniversary-sale
      landings: [/products, /products/*]

places:
  - {weight: 70, country: US, region: New York, city: New York}
  - {weight: 45, country: US, region: California, city: Los Angeles}
  - {weight: 38, country: US, region: California, city: San Francisco}
  - {weight: 32, country: US, region: Illinois, city: Chicago}
  - {weight: 24, country: US, region: Texas, city: Austin}
  - {weight: 20, country: US, region: Washington, city: Seattle}
  - {weight: 80, country: GB, region: England, city: London}
  - {weight: 25, country: GB, region: England, city: Manchester}
  - {weight: 14, country: GB, region: Scotland, city: Edinburgh}
  - {weight: 48, country: DE, region: Berlin, city: Berlin}
  - {weight: 30, country: DE, region: Bavaria, city: Munich}
  - {weight: 20, country: DE, region: Hamburg, city: Hamburg}
  - {weight: 44, country: FR, region: Île-de-France, city: Paris}
  - {weight: 12, country: FR, region: Auvergne-Rhône-Alpes, city: Lyon}
  - {weight: 38, country: NL, region: North Holland, city: Amsterdam}
  - {weight: 28, country: CA, region: Ontario, city: Toronto}
  - {weight: 14, country: CA, region: British Columbia, city: Vancouver}
  - {weight: 22, country: SE, region: Stockholm County, city: Stockholm}
  - {weight: 20, country: ES, region: Catalonia, city: Barcelona}
  - {weight: 16, country: IT, region: Lombardy, city: Milan}
  - {weight: 15, country: AU, region: New South Wales, city: Sydney}
  - {weight: 12, country: PL, region: Mazovia, city: Warsaw}
  - {weight: 10, country: IE, region: Leinster, city: Dublin}
  - {weight: 9, country: JP, region: Tokyo, city: Tokyo}
  - {weight: 7, country: BR, region: São Paulo, city: São Paulo}

browsers:
  - weight: 24
    agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36
  - weight: 10
    agent: Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36
  - weight: 8
    agent: Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Safari/605.1.15
  - weight: 5
    agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36 Edg/131.0.0.0
  - weight: 4
    agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:133.0) Gecko/20100101 Firefox/133.0
  - weight: 2
    agent: Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0
  - weight: 23
    agent: Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1
  - weight: 15
    agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Mobile Safari/537.36
  - weight: 3
    agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) SamsungBrowser/27.0 Chrome/125.0.0.0 Mobile Safari/537.36
  - weight: 5
    agent: Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.7 Mobile/15E148 Safari/604.1
  - weight: 1
    agent: Mozilla/5.0 (Linux; Android 14; SM-X710) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36

payments: [card, card, card, card, wallet, wallet, invoice]
plans: [free, free, free, plus]
