//! Figures, pictures and images, as files that pdfLaTeX can include.

use super::notices::Typed;
use super::writer::Writer;
use super::{references, svg, text};
use crate::document::{Graphic, Image};
use crate::figure::Drawing;
use crate::post::urls;
use std::path::Path;

/// CSS has 96 pixels to the inch, and TeX 72 big points.
const POINTS_PER_PIXEL: f64 = 0.75;

pub fn graphic(out: &mut Writer, graphic: &Graphic) -> String {
    match graphic {
        Graphic::Figure(index) => {
            let figure = &out.inputs.document.figures[*index];
            let drawn = |out: &mut Writer, is_narrow: bool, suffix: &str| {
                let svg = Drawing::for_paper(&figure.plot, is_narrow);
                let name = format!("{}{suffix}.svg", figure.name);
                include(out, &name, svg.as_bytes(), "width=\\figurewidth,", &figure.drawing.alt)
            };
            let is_narrow = out.position.is_narrow;
            let tex = drawn(out, is_narrow, "");
            if is_narrow || out.inputs.own_frame.is_none() || figure.plot.panels.len() > 1 {
                return tex;
            }
            // Scaled down to a column, its words would be too small to read.
            format!("\\bywidth\n  {{{}}}\n  {{{tex}}}", drawn(out, true, "-narrow"))
        }
        Graphic::Picture(picture) => {
            let size = format!("width={}bp,", f64::from(picture.image.width) * POINTS_PER_PIXEL);
            include(out, &picture.file, &picture.image.bytes, &size, &picture.alt)
        }
    }
}

pub fn image(out: &mut Writer, image: &Image) -> String {
    let path = references::in_site(out, &image.source);
    let bytes = if urls::is_external(&image.source) { None } else { (out.inputs.read)(&path) };
    let Some(bytes) = bytes else {
        let hint = "save it beside the post, as a PDF, an SVG, a PNG or a JPEG";
        out.notice(
            Typed::Url(image.source.clone()),
            "this image is no file of the project, so the paper has only its description",
            hint,
        );
        return description(out, &image.alt);
    };
    let sides = [("width", &image.width, "\\linewidth"), ("height", &image.height, "\\textheight")];
    let option = |(side, given, whole): (&str, &Option<String>, &str)| {
        Some(format!("{side}={},", length(given.as_ref()?, whole)?))
    };
    let size = String::from_iter(sides.into_iter().filter_map(option));
    include(out, &image.source, &bytes, &size, &image.alt)
}

fn file_name(url: &str) -> String {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    references::decoded(path.rsplit('/').next().unwrap_or(path))
}

/// The format is told by the bytes, since pdfLaTeX believes a file's ending.
fn include(out: &mut Writer, url: &str, bytes: &[u8], size: &str, alt: &str) -> String {
    let name = file_name(url);
    let file = match bytes {
        [0x89, b'P', b'N', b'G', ..] => Ok(("png", bytes.to_vec())),
        [0xff, 0xd8, ..] => Ok(("jpg", bytes.to_vec())),
        [b'%', b'P', b'D', b'F', ..] => Ok(("pdf", bytes.to_vec())),
        _ => match str::from_utf8(bytes) {
            Ok(text) if text.contains("<svg") => from_svg(out, url, text).map(|pdf| ("pdf", pdf)),
            _ => Err("pdfLaTeX does not take its format".to_string()),
        },
    };
    match file {
        Ok((ending, bytes)) => {
            let stem = Path::new(&name).file_stem().unwrap_or_default().to_string_lossy();
            let path = out.add_file("figures", &stem, ending, bytes);
            format!(
                "\\includegraphics[{size}max size={{\\linewidth}}{{0.8\\textheight}}]{{{path}}}"
            )
        }
        Err(why) => {
            let message = format!("the paper has only the description of {name}: {why}");
            out.notice(Typed::Url(url.into()), message, "save it as a PDF, a PNG or a JPEG");
            description(out, alt)
        }
    }
}

fn from_svg(out: &mut Writer, url: &str, text: &str) -> Result<Vec<u8>, String> {
    let converted = svg::to_pdf(text.trim_start_matches('\u{feff}').trim_start())?;
    if let Some(lost) = converted.lost {
        let hint = "for the paper, show it as a PNG, or save it as a PDF";
        let message = format!("in the paper, {} is without {lost}", file_name(url));
        out.notice(Typed::Url(url.into()), message, hint);
    }
    Ok(converted.pdf)
}

fn description(out: &mut Writer, alt: &str) -> String {
    format!("\\emph{{{}}}", text::prose(out, &format!("[{alt}]")))
}

/// A length of CSS as one of TeX. A percentage is of `whole`.
fn length(css: &str, whole: &str) -> Option<String> {
    let (number, unit) = css.split_at(css.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let number = number.parse::<f64>().ok().filter(|number| (0.001..=5000.0).contains(number))?;
    match unit {
        "%" => Some(format!("{:.3}{whole}", number / 100.0)),
        "px" => Some(format!("{}bp", number * POINTS_PER_PIXEL)),
        "cm" | "mm" | "in" | "pt" | "em" => Some(format!("{number}{unit}")),
        _ => None,
    }
}
