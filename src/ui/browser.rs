//! What the page needs from the browser, and from the boot script, which knows where the app's own files are.

use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlElement, Url};

use super::toast;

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
}

pub fn describe(error: &JsValue) -> String {
    error
        .dyn_ref::<js_sys::Error>()
        .map(|error| error.message().into())
        .or(error.as_string())
        .unwrap_or("no reason given".into())
}

pub fn window_width() -> i32 {
    window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or(1200.0) as i32
}

pub fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) -> bool {
    element(selector).is_some_and(|element| element.focus().is_ok())
}

pub fn blob(text: &str) -> Option<Blob> {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).ok()
}

pub async fn text_of(blob: &Blob) -> String {
    JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default()
}

pub fn copy(text: String) {
    let clipboard = window().navigator().clipboard();
    spawn_local(async move {
        let copied = !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok();
        toast(if copied { "Copied." } else { "The browser did not allow copying. Select the text instead." });
    });
}

pub fn save(blob: &Blob, name: &str) {
    // A type of its own keeps a browser from adding to the name or showing the content.
    let typed = blob.slice_with_f64_and_f64_and_content_type(0.0, blob.size(), "application/octet-stream");
    let (Ok(url), Ok(link)) =
        (typed.and_then(|blob| Url::create_object_url_with_blob(&blob)), document().create_element("a"))
    else {
        return;
    };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(
        &name.chars().map(|it| if it.is_ascii_alphanumeric() || it == '.' { it } else { '-' }).collect::<String>(),
    );
    link.click();
    gloo::timers::callback::Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
}

/// Calls back whenever an element's size changes, for as long as the current component lives.
pub fn on_resize(element: &web_sys::Element, callback: impl FnMut() + 'static) {
    struct Watch(
        web_sys::ResizeObserver,
        #[expect(dead_code, reason = "it must outlive the observer")] Closure<dyn FnMut()>,
    );
    impl Drop for Watch {
        fn drop(&mut self) {
            self.0.disconnect();
        }
    }
    let callback = Closure::<dyn FnMut()>::new(callback);
    if let Ok(observer) = web_sys::ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local(Watch(observer, callback));
    }
}
