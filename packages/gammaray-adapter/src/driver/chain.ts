/** An item or widget, and then its ancestors. */
export function chainOf<T extends { readonly parent: T | undefined }>(start: T | undefined): T[] {
  const chain: T[] = [];
  for (let each = start; each; each = each.parent) chain.push(each);
  return chain;
}
