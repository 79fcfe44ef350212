/** Stores the dashboard's saved views. */
package dev.stackroll.catalog.views;
