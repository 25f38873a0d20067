//! What only a browser can show: the core inside wasm, and Blobs as the store.
#![cfg(all(target_arch = "wasm32", feature = "web"))]

use std::rc::Rc;

use dumpscope::api::protocol::{Request, Side};
use dumpscope::api::questions::AddFiles;
use dumpscope::api::view::Summary;
use dumpscope::engine::session::{Call, Reply, Session};
use dumpscope::source::bytes::{Bytes, Slice, Store};
use dumpscope::worker::blobs::BlobBytes;
use dumpscope::worker::store::BlobStore;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

// FileReaderSync exists in workers alone.
wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn open(bytes: &[u8]) -> Summary {
    let blob: Rc<dyn Bytes> = Rc::new(BlobBytes::new(BlobStore::copy_of(&mut &bytes[..]).unwrap()));
    let request = AddFiles { side: Side::Open, paths: vec!["x".into()], unreadable: Vec::new(), excluded: Vec::new() };
    let request = postcard::to_allocvec(&request).unwrap();
    let call = Call { name: AddFiles::NAME, request: &request, blobs: &[blob], notify: &drop };
    let Ok(Reply::Answer(bytes)) = Session::new(Rc::new(BlobStore::default())).reply_to(&call) else {
        panic!("no summary")
    };
    postcard::from_bytes(&bytes).unwrap()
}

#[wasm_bindgen_test]
fn the_demo_is_read_from_a_blob_and_diagnosed() {
    let summary = open(include_bytes!("../fixtures/released/demo.tar.gz"));
    assert_eq!((summary.active, summary.problems.len()), (21, 0));
}

#[wasm_bindgen_test]
fn deep_nesting_does_not_overflow_wasms_small_stack() {
    let head = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: x\n";
    for depth in [95, 900, 100_000] {
        let flow = format!("{}\"a\"{}", "[".repeat(depth), "]".repeat(depth));
        let dashes = "- ".repeat(depth);
        let texts = [
            format!("{head}data: {flow}\n"),
            format!("{head}data:\n{dashes}a\n"),
            format!(r#"{{"kind":"Secret","metadata":{{"name":"x"}},"data":{flow}}}"#),
        ];
        for text in texts {
            assert_eq!(open(text.as_bytes()).anything_read, depth < 100);
        }
    }
}

#[wasm_bindgen_test]
fn the_store_gives_back_what_crosses_its_blobs() {
    let store = Rc::new(BlobStore::default());
    let block = (0..=250).collect::<Vec<u8>>().repeat(4001);
    for _ in 0..18 {
        store.append(&block).unwrap();
    }
    for start in [0, (8 << 20) - 100, (16 << 20) - 100] {
        let expected: Vec<u8> = (start..start + 300).map(|at| (at % 251) as u8).collect();
        assert_eq!(Slice::whole(store.clone()).part(start..start + 300).to_vec().unwrap(), expected);
    }
}
