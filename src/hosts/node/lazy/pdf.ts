/*! unpdf contains PDF.js, copyright Mozilla Foundation, under https://www.apache.org/licenses/LICENSE-2.0 */
export { getDocument } from 'unpdf/pdfjs';
