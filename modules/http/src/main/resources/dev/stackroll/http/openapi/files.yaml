paths: {}
