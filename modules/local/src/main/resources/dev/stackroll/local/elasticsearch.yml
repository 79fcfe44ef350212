cluster.name: stackroll
node.name: stackroll
discovery.type: single-node
network.host: 127.0.0.1
transport.port: 0

xpack.security.enabled: true
xpack.security.autoconfiguration.enabled: false

# The defaults are percentages, which stop writes on a large disk with many gigabytes free.
cluster.routing.allocation.disk.watermark.low: 1gb
cluster.routing.allocation.disk.watermark.high: 512mb
cluster.routing.allocation.disk.watermark.flood_stage: 256mb
