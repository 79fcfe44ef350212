/** Generates the OpenAPI document from the operations and their records. */
package dev.stackroll.http.openapi;
