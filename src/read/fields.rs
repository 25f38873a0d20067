//! Empty: the builders of fields are in `kinds::printed::fields`.
