/** Analytics queries, asked over HTTP and answered by the real stores. */
package dev.stackroll.acceptance.analytics;
