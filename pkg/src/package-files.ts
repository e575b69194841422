/** A file of this package, by its path from the top. The command line's bundle lies beside this module. */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
