/** Makes a server one node of a cluster. Nothing here is loaded by a server on its own. */
@NullMarked
package dev.stackroll.server.cluster;

import org.jspecify.annotations.NullMarked;
