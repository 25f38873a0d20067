//! One value, as any screen shows it.

use crate::model::health::Health;
use crate::model::time::Time;

plain_data! {
    /// A time that lies in `at - slack ..= at`.
    #[derive(Copy)]
    pub struct When {
        pub at: Time,
        pub slack: Time,
        /// How long before the capture it was.
        pub ago: Time,
    }

    pub struct Cell {
        pub text: String,
        pub health: Option<Health>,
        /// A time to show in place of the text, in the reader's zone.
        pub when: Option<When>,
        /// The key of what a click on it opens.
        pub link: Option<String>,
    }
}

impl Cell {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn with(self, health: Health) -> Self {
        Self { health: Some(health), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.when.is_none()
    }
}
