import type { Program } from "../invocation";
import { change, check, deploys, type Family, localChange, read, subcommands } from "./table";

const OUTPUT = "-o --output --out --outdir --output-dir --output-directory --export-filename --destination";

/** Reads its operands and writes beside them, or where an option says. */
const processes: Program = (cmd) => {
  const options = cmd.options(OUTPUT);
  cmd.change();
  cmd.reads(...options.operands);
  cmd.writes(...options.values(OUTPUT).filter((path) => path !== "-"));
};

/** Its last operand is the file that it makes or changes. */
const converts: Program = (cmd) => {
  const options = cmd.options(OUTPUT);
  processes(cmd);
  if (!options.has(OUTPUT)) cmd.writes(...options.operands.slice(-1));
};

/** Changes every file that it names. */
const optimises: Program = (cmd) => {
  const options = cmd.options(OUTPUT);
  cmd.read();
  cmd.writes(...(options.has(OUTPUT) ? options.values(OUTPUT) : options.operands));
};

const site = subcommands(
  {
    "build check test compile c": processes,
    "serve server preview watch render new init clean mod gen export": change,
    "deploy publish": deploys,
  },
  { bare: change, valued: "--config -s --source -d --destination -b --baseURL -e --environment" },
);

/** Documentation, diagrams, pictures and sound. */
export const documents: Family = {
  "hugo zola mdbook quarto typst myst jupyter-book zensical mint mintlify slidev hexo honkit docfx": site,
  [`pdflatex xelatex lualatex latex latexmk tectonic bibtex biber makeindex asciidoctor asciidoctor-pdf doxygen jsdoc
    api-extractor pdoc sphinx-apidoc sphinx-autobuild yard yardoc rdoc jazzy haddock marp plantuml neato fdp sfdp circo
    msgfmt msgmerge xgettext rsvg-convert inkscape cwebp dwebp cairosvg soffice libreoffice markitdown
    terraform-docs helm-docs git-cliff scdoc ronn go-md2man`]: processes,
  [`d2 pdftoppm pdftocairo pdfimages pdfunite pdfseparate qpdf pdftk weasyprint wkhtmltopdf tesseract ocrmypdf montage
    resvg avifenc sox lame flac afconvert`]: converts,
  "mogrify optipng oxipng pngquant jpegoptim gifsicle svgo": optimises,
  sips: (cmd) => (cmd.options().has("-g --getProperty") ? cmd.read() : converts(cmd)),
  exiftool: (cmd) => (cmd.args.some((arg) => /^-.*[=<]|^-(delete|tagsfrom)/i.test(arg)) ? optimises(cmd) : cmd.read()),
  "mediainfo soxi afinfo pdffonts pngcheck webpinfo fc-list fc-match kpsewhich": read,
  "mandoc groff nroff": check,
  "redocly swagger-cli openapi-generator openapi-generator-cli": subcommands({
    "bundle build-docs generate split join": processes,
    "preview preview-docs": localChange,
  }),
};
