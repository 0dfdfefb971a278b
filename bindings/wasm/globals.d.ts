/** What build-site.js tells the service worker: a hash of the site, and the names of its files. */
declare const VERSION: string;
declare const FILES: string[];
