/** Files of events as people and spreadsheets write them, and CSV that is safe to open. */
package dev.stackroll.protocol.files;
