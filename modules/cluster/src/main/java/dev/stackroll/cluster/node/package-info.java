/**
 * Makes this process a node of a cluster. Start with {@code ClusterNode}. A server on its own never
 * loads this package, so Hazelcast is an optional dependency.
 */
package dev.stackroll.cluster.node;
