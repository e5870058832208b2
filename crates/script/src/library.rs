//! Loads a library with its imports, all before anything runs.

use std::collections::HashMap;
use std::path::Path;

use caretcheck_core::Error;
use rhai::{
    AST, ASTFlags, ASTNode, Engine, Expr, Module, ModuleResolver, Position, Scope, Shared, Stmt,
};

use crate::failure::{Fallible, describe, fault, root_cause};
use crate::sources::{LibraryFile, PRELUDE, Sources};

/// The files and code that make up a library. Later functions replace earlier ones.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LibrarySpec {
    pub files: Vec<LibraryFile>,
    pub preludes: Vec<String>,
}

pub(crate) struct Library {
    /// Every function that can be called without a namespace.
    pub ast: AST,
    /// The files imported under a name, for their statements and source.
    pub modules: Vec<AST>,
    pub sources: Sources,
    /// Whether the top level defines constants or namespaces, which each call must then see.
    pub has_top_level: bool,
}

impl Library {
    /// Also teaches `engine` the library's imports.
    pub(crate) fn load(spec: &LibrarySpec, engine: &mut Engine) -> Result<Self, Error> {
        let mut loader = Loader {
            engine,
            sources: Sources::default(),
            imports: Imports::default(),
            modules: Vec::new(),
            open: Vec::new(),
        };
        let (mut ast, mut included) = (AST::empty(), Vec::new());
        for file in &spec.files {
            let file = file.canonical()?;
            ast += loader.include(&file, file.path().and_then(Path::parent), &mut included)?;
        }
        for prelude in &spec.preludes {
            ast += loader.sources.compile(loader.engine, PRELUDE, None, prelude)?;
        }
        let Loader { sources, modules, .. } = loader;
        let has_top_level = ast.statements().iter().any(|statement| match statement {
            Stmt::Import(import, _) => !import.1.is_empty(),
            other => !other.is_noop(),
        });
        engine.run_ast(&ast).map_err(|error| located(*error, &sources))?;
        Ok(Self { ast, modules, sources, has_top_level })
    }

    pub(crate) fn all_files(&self) -> impl Iterator<Item = &AST> {
        std::iter::once(&self.ast).chain(&self.modules)
    }
}

/// Whether a `throw` stands at `position` in `ast`. Rhai's own functions raise the same kind of error.
pub(crate) fn throws_at(ast: &AST, position: Position) -> bool {
    let is_it = |node: &ASTNode| matches!(node, ASTNode::Stmt(Stmt::Return(_, flags, at)) if flags.contains(ASTFlags::BREAK) && *at == position);
    !ast.walk(&mut |path| !path.last().is_some_and(is_it))
}

fn located(error: rhai::EvalAltResult, sources: &Sources) -> Error {
    let (cause, position) = root_cause(error);
    sources.at(position, Error::new(describe(&cause)))
}

struct Loader<'a> {
    engine: &'a mut Engine,
    sources: Sources,
    imports: Imports,
    modules: Vec<AST>,
    /// The files being imported under a name, to refuse a cycle.
    open: Vec<LibraryFile>,
}

impl Loader<'_> {
    /// `file` together with what it imports without a name, less what is `included` already.
    fn include(
        &mut self,
        file: &LibraryFile,
        root: Option<&Path>,
        included: &mut Vec<LibraryFile>,
    ) -> Result<AST, Error> {
        if included.contains(file) {
            return Ok(AST::empty());
        }
        included.push(file.clone());
        let own =
            self.sources.compile(self.engine, &file.name(root), file.path(), &file.read()?)?;
        let mut whole = AST::empty();
        for Import { path, named, position } in imports_of(&own) {
            let path = path.ok_or_else(|| Error::new("an import's path is a plain string"));
            let module = path.and_then(|path| {
                let imported = file.import(&path, root)?;
                if named {
                    return self.module(&imported, root);
                }
                let part = self.include(&imported, root, included)?;
                refuse_twins(&whole, &part).and(refuse_twins(&own, &part))?;
                whole += part;
                Ok(Module::new())
            });
            let module = module.map_err(|error| self.sources.at(position, error))?;
            self.imports.0.insert(position, module.into());
            self.engine.set_module_resolver(self.imports.clone());
        }
        Ok(whole.merge(&own))
    }

    fn module(&mut self, file: &LibraryFile, root: Option<&Path>) -> Result<Module, Error> {
        if self.open.contains(file) {
            return Err(Error::new(format!("{} imports itself", file.name(root))));
        }
        self.open.push(file.clone());
        let ast = self.include(file, root, &mut Vec::new())?;
        self.open.pop();
        let module = Module::eval_ast_as_new(Scope::new(), &ast, self.engine);
        self.modules.push(ast);
        module.map_err(|error| located(*error, &self.sources))
    }
}

fn refuse_twins(known: &AST, added: &AST) -> Result<(), Error> {
    let signatures = |ast: &AST| -> Vec<(String, usize)> {
        let named = ast.iter_functions().filter(|function| !function.name.contains('$'));
        named.map(|function| (function.name.to_owned(), function.params.len())).collect()
    };
    let known = signatures(known);
    match signatures(added).into_iter().filter(|signature| known.contains(signature)).min() {
        Some((name, _)) => Err(Error::new(format!("this import defines `{name}` a second time"))),
        None => Ok(()),
    }
}

struct Import {
    /// None when it is computed.
    path: Option<String>,
    named: bool,
    position: Position,
}

fn imports_of(ast: &AST) -> Vec<Import> {
    let mut imports = Vec::new();
    ast.walk(&mut |path| {
        if let Some(ASTNode::Stmt(Stmt::Import(import, _))) = path.last() {
            let (expression, alias) = &**import;
            let path = if let Expr::StringConstant(path, _) = expression {
                Some(path.to_string())
            } else {
                None
            };
            imports.push(Import {
                path,
                named: !alias.is_empty(),
                position: expression.start_position(),
            });
        }
        true
    });
    imports.sort_by_key(|import| import.position);
    imports
}

/// The loaded modules by the place of their `import`, so that a running script opens no file.
#[derive(Default, Clone)]
struct Imports(HashMap<Position, Shared<Module>>);

impl ModuleResolver for Imports {
    fn resolve(
        &self,
        _: &Engine,
        _: Option<&str>,
        path: &str,
        position: Position,
    ) -> Fallible<Shared<Module>> {
        let refusal = || fault(format!("cannot import `{path}` here; import it in a library file"));
        self.0.get(&position).cloned().ok_or_else(refusal)
    }
}
