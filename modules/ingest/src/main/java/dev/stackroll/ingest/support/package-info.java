/** Holds the meters and the two helpers for futures that the stages share. */
package dev.stackroll.ingest.support;
