/** The fault test's load and audit on a cluster whose nodes change. Start at {@code ClusterRun}. */
package dev.stackroll.bench.cluster;
