/** The entry points: one task for each state of the workflow, and what the CLI and the trigger call. They put together the parts in the packages below this one, and give each the ports that it uses. */
package eksreconciler.run;
