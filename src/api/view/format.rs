//! The forms in which reports and objects are saved.

plain_data! {
    #[derive(Copy)]
    pub enum Format {
        #[default]
        Text,
        /// For a terminal.
        ColouredText,
        Markdown,
        Json,
        Yaml,
    }
}
