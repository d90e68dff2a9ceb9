//! What the scripts in `web/` do for the viewer. Each is described there.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, Worker};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn log(line: &str);
    pub fn fail(message: &str);
    pub fn crash(message: &str);
    pub fn pause(milliseconds: f64) -> Promise;
    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;
    #[wasm_bindgen(js_name = inputCanvas)]
    pub fn input_canvas() -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = newPicture)]
    pub fn new_picture() -> HtmlCanvasElement;
    #[wasm_bindgen(js_name = showPicture)]
    pub fn show_picture(canvas: &HtmlCanvasElement, backend: &str);
    #[wasm_bindgen(js_name = hasLostContext)]
    pub fn has_lost_context() -> bool;
    #[wasm_bindgen(js_name = takeMouseRelease)]
    pub fn take_mouse_release() -> bool;
    pub fn address() -> String;
    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(address: &str);
    #[wasm_bindgen(js_name = copyLink)]
    pub fn copy_link();
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = setUnsaved)]
    pub fn set_unsaved(has_unsaved_edits: bool);
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = downloadPicture)]
    pub fn download_picture(name: &str);
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[derive(Clone)]
    pub type Dropped;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Dropped) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Dropped) -> f64;

    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped_files() -> Vec<Dropped>;
    #[wasm_bindgen(js_name = takeDrop)]
    pub fn take_drop() -> Option<Array>;
    #[wasm_bindgen(catch, js_name = readDropped)]
    pub fn read_dropped(file: &Dropped, start: f64, bytes: &mut [u8]) -> Result<(), js_sys::Error>;
    pub fn pick(is_folder: bool);
}

#[wasm_bindgen(raw_module = "./site.js")]
extern "C" {
    #[wasm_bindgen(js_name = siteIndex)]
    pub fn site_index() -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = siteFile)]
    pub fn site_file(name: &str) -> Option<Vec<u8>>;
}

#[wasm_bindgen(raw_module = "./workers.js")]
extern "C" {
    #[wasm_bindgen(js_name = usualWorkers)]
    pub fn usual_workers() -> u8;
    #[wasm_bindgen(catch, js_name = startWorker)]
    pub fn start_worker(replica: &str) -> Result<Worker, JsValue>;
}

#[wasm_bindgen(raw_module = "./glyphs.js")]
extern "C" {
    pub type Glyph;
    #[wasm_bindgen(method, getter)]
    pub fn width(this: &Glyph) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn height(this: &Glyph) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn left(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    pub fn top(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    pub fn advance(this: &Glyph) -> f32;
    #[wasm_bindgen(method, getter)]
    pub fn rgba(this: &Glyph) -> Vec<u8>;

    #[wasm_bindgen(js_name = drawGlyph)]
    pub fn draw_glyph(cluster: &str, size: f32, shift: f32) -> Glyph;
}
