//! What only a browser can show: the core inside wasm, Blobs as the store, and the fragment codec.
#![cfg(all(target_arch = "wasm32", feature = "web"))]

use std::rc::Rc;

use dumpscope::api::protocol::{Request, Side};
use dumpscope::api::view::Summary;
use dumpscope::engine::session::{Answer, Session};
use dumpscope::source::bytes::{Bytes, Slice, Store};
use dumpscope::ui::route::{Route, SCREENS, Screen};
use dumpscope::worker::blobs::{BlobBytes, BlobStore};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

// FileReaderSync exists in workers alone.
wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn open(bytes: &[u8]) -> Summary {
    let blob: Rc<dyn Bytes> = Rc::new(BlobBytes::new(BlobStore::copy_of(&mut &bytes[..]).unwrap()));
    let request =
        Request::Add { side: Side::Open, paths: vec!["x".into()], unreadable: Vec::new(), excluded: Vec::new() };
    let Answer::Data(json) = Session::new(Rc::new(BlobStore::default())).answer(request, vec![blob], &drop) else {
        panic!("no summary")
    };
    serde_json::from_str(&json).unwrap()
}

#[wasm_bindgen_test]
fn the_demo_is_read_from_a_blob_and_diagnosed() {
    let summary = open(include_bytes!("../../public/demo.tar.gz"));
    assert_eq!((summary.active, summary.problems.len()), (21, 0));
}

#[wasm_bindgen_test]
fn deep_nesting_does_not_overflow_wasms_small_stack() {
    let head = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: x\n";
    for depth in [95, 900, 100_000] {
        let (flow, dashes) = (format!("{}\"a\"{}", "[".repeat(depth), "]".repeat(depth)), "- ".repeat(depth));
        let texts = [
            format!("{head}data: {flow}\n"),
            format!("{head}data:\n{dashes}a\n"),
            format!(r#"{{"kind":"Secret","metadata":{{"name":"x"}},"data":{flow}}}"#),
        ];
        texts.iter().for_each(|text| assert_eq!(open(text.as_bytes()).anything_read, depth < 100));
    }
}

#[wasm_bindgen_test]
fn the_store_gives_back_what_crosses_its_blobs() {
    let (store, block) = (Rc::new(BlobStore::default()), (0..=250).collect::<Vec<u8>>().repeat(4001));
    (0..18).for_each(|_| store.append(&block).unwrap());
    for start in [0, (8 << 20) - 100, (16 << 20) - 100] {
        let expected: Vec<u8> = (start..start + 300).map(|at| (at % 251) as u8).collect();
        assert_eq!(Slice::whole(store.clone()).part(start..start + 300).to_vec().unwrap(), expected);
    }
}

#[wasm_bindgen_test]
fn a_route_survives_the_fragment_whatever_its_text() {
    let route =
        Route { screen: Screen::Pods, ..Route::default() }.with(&[("q", "a&b=c #?% \"<é>')"), ("sel", "Pod/a/b")]);
    assert_eq!(route.fragment(), "#/pods?q=a%26b%3Dc%20%23%3F%25%20%22%3C%C3%A9%3E%27%29&sel=Pod/a/b");
    assert_eq!(Route::parse(&route.fragment()), route);
    assert_eq!(Route::parse("#/nowhere?q=%zz").screen, Screen::Overview);
    SCREENS.iter().for_each(|(screen, name, ..)| {
        assert_eq!((Route::parse(&format!("#/{name}")).screen, screen.name()), (*screen, *name))
    });
}
