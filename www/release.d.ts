/** A hash of the release's page, which names all its other files. */
declare const RELEASE: string;
/** Those files, beside the page. */
declare const FILES: string[];
