/** Serves the dashboard and the tracker, which {@code modules/web} builds. */
package dev.stackroll.http.files;
