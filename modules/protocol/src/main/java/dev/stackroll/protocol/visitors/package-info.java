/** Reads the address and User-Agent that tell visitors apart. Start at {@code VisitorIdentity}. */
package dev.stackroll.protocol.visitors;
