/**
 * Puts what is typed on the page into its address, as its Run button or Enter would. A form takes
 * part by having `data-draft`.
 */
export function applyDrafts(): void {
  const forms = [...document.querySelectorAll<HTMLFormElement>("form[data-draft]")];
  if (!forms.every((form) => form.checkValidity())) {
    throw new Error("A field on the page is empty or not valid. Close this, and mend it first.");
  }
  forms.forEach((form) => form.requestSubmit());
}
