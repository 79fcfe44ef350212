/**
 * What all modules need to know about a cluster. Start with {@code ClusterLayout}, which says which
 * node does what. A server on its own has a layout too, with a single node.
 */
package dev.stackroll.cluster;
