/** The endpoints that this module serves. The API reaches Elasticsearch only through them. */
package dev.stackroll.search.endpoints;
