// The script of pdf.js's worker. The legacy build is the one that also runs in Firefox ESR and Safari.

import "pdfjs-dist/legacy/build/pdf.worker.mjs";
