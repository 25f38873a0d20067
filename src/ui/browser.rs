//! What the page needs from the browser, and from the boot script, which knows where the app's own files are.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Element, Event, HtmlAnchorElement, HtmlElement, KeyboardEvent, PointerEvent, ResizeObserver, Url};

use super::app::toast;

/// A download must have begun by then.
const DOWNLOAD_ADDRESS_MILLISECONDS: u32 = 60_000;
/// The value of `buttons` while the main button alone is down.
const MAIN_BUTTON: u16 = 1;

#[wasm_bindgen]
extern "C" {
    /// Resolves to a `Worker` whose wasm is being started.
    #[wasm_bindgen(js_namespace = dumpscopeHost, js_name = startWorker)]
    pub fn start_worker() -> Promise;
    #[wasm_bindgen(js_namespace = dumpscopeHost)]
    pub fn demo() -> Promise;
    /// The address of the one-file page, unless this is it.
    #[wasm_bindgen(js_namespace = dumpscopeHost, js_name = oneFile)]
    pub fn one_file() -> Option<String>;
    /// Calls back when a new version has been fetched.
    #[wasm_bindgen(js_namespace = dumpscopeHost, js_name = onUpdate)]
    pub fn on_update(callback: JsValue);
    #[wasm_bindgen(js_namespace = dumpscopeHost, js_name = applyUpdate)]
    pub fn apply_update(in_new_tab: bool);
    /// Replaces the page with a message.
    #[wasm_bindgen(js_namespace = dumpscopeHost)]
    pub fn fail(message: &str);

    type Selection;
    #[wasm_bindgen(js_name = getSelection)]
    fn selection() -> Option<Selection>;
    #[wasm_bindgen(method, getter, js_name = isCollapsed)]
    fn is_collapsed(selection: &Selection) -> bool;
}

pub fn describe(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => error.as_string().unwrap_or_else(|| "no reason given".into()),
    }
}

/// Whether the user has selected some text.
pub fn has_selection() -> bool {
    selection().is_some_and(|selection| !selection.is_collapsed())
}

pub fn window_width() -> i32 {
    window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default() as i32
}

pub fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Gives whether there is such an element.
pub fn focus(selector: &str) -> bool {
    element(selector).is_some_and(|element| element.focus().is_ok())
}

/// Brings an element inside `frame` into view, without moving up or down. Gives whether there is such an element.
pub fn scroll_sideways(frame: &Element, selector: &str) -> bool {
    let Ok(Some(inner)) = frame.query_selector(selector) else { return false };
    let (outer, inner) = (frame.get_bounding_client_rect(), inner.get_bounding_client_rect());
    if inner.left() < outer.left() || inner.right() > outer.left() + f64::from(frame.client_width()) {
        frame.set_scroll_left(frame.scroll_left() + (inner.left() - outer.left() - outer.width() / 2.0) as i32);
    }
    true
}

/// Each screen marks its list, its drawing or its page as the place for the keyboard.
pub fn focus_screen() -> bool {
    focus("[data-primary]")
}

/// Listens on the window for as long as the tab lives.
pub fn listen<E: JsCast>(name: &'static str, handle: impl Fn(&E) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, move |event| handle(event.unchecked_ref())).forget();
}

pub fn is_typing(event: &Event) -> bool {
    let element = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    element.is_some_and(|element| matches!(element.tag_name().as_str(), "INPUT" | "TEXTAREA" | "SELECT"))
}

/// Such a key is the browser's or the system's. Shift does not count.
pub fn has_modifier(event: &KeyboardEvent) -> bool {
    event.ctrl_key() || event.meta_key() || event.alt_key()
}

pub fn is_dragging(event: &PointerEvent) -> bool {
    event.buttons() == MAIN_BUTTON
}

/// Keeps a pointer's events coming to the element that it is on, wherever it then moves.
pub fn capture_pointer(event: &PointerEvent) {
    // This fails only for a pointer that is already up.
    let _ = event_target::<Element>(event).set_pointer_capture(event.pointer_id());
}

pub fn blob(text: &str) -> Result<Blob, String> {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).map_err(|error| describe(&error))
}

pub async fn text_of(blob: &Blob) -> Result<String, String> {
    match JsFuture::from(blob.text()).await {
        Ok(text) => Ok(text.as_string().unwrap_or_default()),
        Err(error) => Err(format!("The browser could not read the text back: {}", describe(&error))),
    }
}

/// The text between two offsets.
pub async fn text_of_part(blob: &Blob, start: f64, end: f64) -> Result<String, String> {
    text_of(&blob.slice_with_f64_and_f64(start, end).map_err(|error| describe(&error))?).await
}

pub fn copy(text: String) {
    let clipboard = window().navigator().clipboard();
    spawn_local(async move {
        let copied = !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
        toast(if copied { "Copied." } else { "The browser did not allow copying. Select the text instead." });
    });
}

pub fn save(blob: &Blob, name: &str) {
    if let Err(error) = download(blob, name) {
        toast(format!("The browser could not save it: {}", describe(&error)));
    }
}

fn download(blob: &Blob, name: &str) -> Result<(), JsValue> {
    // A type of its own keeps a browser from adding to the name or showing the content.
    let typed = blob.slice_with_f64_and_f64_and_content_type(0.0, blob.size(), "application/octet-stream")?;
    let address = Url::create_object_url_with_blob(&typed)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(&name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "-"));
    link.click();
    Timeout::new(DOWNLOAD_ADDRESS_MILLISECONDS, move || drop(Url::revoke_object_url(&address))).forget();
    Ok(())
}

struct SizeWatch {
    observer: ResizeObserver,
    /// It must outlive the observer.
    _callback: Closure<dyn FnMut()>,
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Calls back whenever an element's size changes, for as long as the current component lives.
pub fn on_resize(element: &Element, callback: impl FnMut() + 'static) {
    let callback = Closure::<dyn FnMut()>::new(callback);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local(SizeWatch { observer, _callback: callback });
    }
}
