use super::{Grammar, Language, Profile};

/// What the generators work from.
#[derive(Debug, Clone)]
pub struct Material {
    /// The names of the only ones to use. None means a mix of all.
    pub generators: Vec<&'static str>,
    /// The user's files, which take the place of the built-in sample texts.
    pub texts: Vec<String>,
    pub grammars: Vec<Grammar>,
    /// With any, every case is in one of them, and so are most texts.
    pub languages: Vec<Language>,
    /// How deep a grammar's rules may nest before the shortest way out is taken.
    pub depth: u32,
    /// The characters of the tiny buffers. When empty, they are chosen for each command.
    pub alphabet: String,
    pub profile: Profile,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            generators: Vec::new(),
            texts: Vec::new(),
            grammars: Vec::new(),
            languages: Vec::new(),
            depth: 7,
            alphabet: String::new(),
            profile: Profile::default(),
        }
    }
}
