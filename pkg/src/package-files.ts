/** A file of this package, by its path from the top. The bundles that use it lie beside this module. */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
