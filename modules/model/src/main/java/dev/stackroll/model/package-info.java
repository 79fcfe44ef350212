/**
 * The values that every other module shares: events, stacks, projects, their ids, and coded
 * failures. Start with {@code Event} and {@code Stack}. Values are immutable and valid by
 * construction, and nothing here touches a store or Vert.x.
 */
package dev.stackroll.model;
