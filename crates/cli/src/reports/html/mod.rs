//! `--html`: one page that needs nothing else. Its script builds it from data, as text and never as
//! markup.

mod page;
mod search;

pub(crate) use self::page::{Card, Page, Status};
pub(crate) use self::search::{of_generated, of_search};
