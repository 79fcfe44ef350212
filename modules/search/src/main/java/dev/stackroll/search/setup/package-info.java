/** Checks the cluster and makes the indices ready at start-up. Start at {@code IndexSetup}. */
package dev.stackroll.search.setup;
