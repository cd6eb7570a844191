//! The words that docbuild adds to a post, such as "Figure": in the post's language, or as its
//! `crossref` and `language` have them.

use super::Date;
use super::unsupported::{self, no_effect};
use crate::diagnostic::Result;
use crate::post::Problems;
use crate::post::syntax::yaml::Field;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LANGUAGES: [&str; 7] = ["en", "de", "es", "fr", "it", "nl", "pt"];

/// Each word's name in Quarto's keys, and the word in each of the [`LANGUAGES`].
#[rustfmt::skip]
const WORDS: [(&str, &str); 29] = [
    ("sec", "Section|Abschnitt|Sección|Section|Sezione|Paragraaf|Seção"),
    ("eq", "Equation|Gleichung|Ecuación|Équation|Equazione|Vergelijking|Equação"),
    ("fig", "Figure|Abbildung|Figura|Figure|Figura|Figuur|Figura"),
    ("tbl", "Table|Tabelle|Tabla|Tableau|Tabella|Tabel|Tabela"),
    ("lst", "Listing|Listing|Listado|Listing|Listato|Listing|Listagem"),
    ("def", "Definition|Definition|Definición|Définition|Definizione|Definitie|Definição"),
    ("alg", "Algorithm|Algorithmus|Algoritmo|Algorithme|Algoritmo|Algoritme|Algoritmo"),
    ("thm", "Theorem|Theorem|Teorema|Théorème|Teorema|Stelling|Teorema"),
    ("lem", "Lemma|Lemma|Lema|Lemme|Lemma|Lemma|Lema"),
    ("cor", "Corollary|Korollar|Corolario|Corollaire|Corollario|Gevolg|Corolário"),
    ("prp", "Proposition|Proposition|Proposición|Proposition|Proposizione|Propositie|Proposição"),
    ("cnj", "Conjecture|Vermutung|Conjetura|Conjecture|Congettura|Vermoeden|Conjectura"),
    ("exm", "Example|Beispiel|Ejemplo|Exemple|Esempio|Voorbeeld|Exemplo"),
    ("exr", "Exercise|Aufgabe|Ejercicio|Exercice|Esercizio|Oefening|Exercício"),
    ("sol", "Solution|Lösung|Solución|Solution|Soluzione|Oplossing|Solução"),
    ("rem", "Remark|Anmerkung|Observación|Remarque|Osservazione|Opmerking|Observação"),
    ("nte", "Note|Hinweis|Nota|Note|Nota|Noot|Nota"),
    ("tip", "Tip|Tipp|Consejo|Astuce|Consiglio|Tip|Dica"),
    ("wrn", "Warning|Warnung|Advertencia|Avertissement|Avviso|Waarschuwing|Aviso"),
    ("imp", "Important|Wichtig|Importante|Important|Importante|Belangrijk|Importante"),
    ("cau", "Caution|Vorsicht|Precaución|Attention|Attenzione|Let op|Cuidado"),
    ("ch", "Chapter|Kapitel|Capítulo|Chapitre|Capitolo|Hoofdstuk|Capítulo"),
    ("apx", "Appendix|Anhang|Apéndice|Annexe|Appendice|Bijlage|Apêndice"),
    ("proof", "Proof|Beweis|Demostración|Preuve|Dimostrazione|Bewijs|Demonstração"),
    ("toc", "Contents|Inhalt|Índice|Sommaire|Indice|Inhoud|Sumário"),
    ("abstract", "Abstract|Zusammenfassung|Resumen|Résumé|Sommario|Samenvatting|Resumo"),
    ("references", "References|Literatur|Referencias|Références|Bibliografia|Literatuur|Referências"),
    ("keywords", "Keywords|Schlüsselwörter|Palabras clave|Mots-clés|Parole chiave|Trefwoorden|Palavras-chave"),
    ("modified", "Modified|Geändert|Modificado|Modifié|Modificato|Gewijzigd|Modificado"),
];

/// Words are asked for by their English.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Words {
    /// An index into [`LANGUAGES`].
    language: usize,
    /// The author's own, for captions and boxes.
    titles: BTreeMap<String, String>,
    /// The author's own, for references.
    prefixes: BTreeMap<String, String>,
}

impl Words {
    /// In a caption, or at the head of a box or a list.
    pub fn title(&self, english: &str) -> String {
        self.titles.get(english).cloned().unwrap_or_else(|| self.translated(english))
    }

    /// Before the number in a reference. It may be empty.
    pub fn prefix(&self, english: &str) -> String {
        self.prefixes.get(english).cloned().unwrap_or_else(|| self.translated(english))
    }

    /// Months have their names in English only.
    pub fn date(&self, date: Date) -> String {
        if self.language == 0 { date.long() } else { date.iso() }
    }

    fn translated(&self, english: &str) -> String {
        let row = WORDS.iter().find(|(_, row)| in_english(row) == english);
        row.and_then(|(_, row)| row.split('|').nth(self.language)).unwrap_or(english).to_string()
    }

    /// Takes a tag such as `de-CH`, and says whether docbuild has that language.
    pub fn set_language(&mut self, tag: &str) -> bool {
        let code = tag.split(['-', '_']).next().unwrap_or(tag);
        let known = LANGUAGES.iter().position(|known| known.eq_ignore_ascii_case(code));
        self.language = known.unwrap_or(0);
        known.is_some()
    }

    /// Takes a field under `crossref`.
    pub fn set_crossref(&mut self, field: &Field, problems: &mut Problems) -> Result<()> {
        let (name, role) = field.key.rsplit_once('-').unwrap_or(("", &field.key));
        let name = if name == "appendix" { "apx" } else { name };
        match (english_of(name), role) {
            (Some(english), "title") => drop(self.titles.insert(english, field.word()?)),
            (Some(english), "prefix") => drop(self.prefixes.insert(english, field.word()?)),
            (_, "chapters") if field.flag()? => return Err(unsupported::other_numbers(field)),
            (_, "chapters") => {}
            (_, "labels") => {
                let own = if name == "subref" { "alpha a" } else { "arabic" };
                if field.word()? != own {
                    let error = field.error("docbuild counts 1, 2, 3, and parts (a), (b), (c)");
                    return Err(error.hint("delete this key"));
                }
            }
            // A reference to such a kind would stay text.
            (_, "custom") => return Err(unsupported::lost_content(field)),
            _ => problems.notice(field.span, no_effect(&field.key), "delete it"),
        }
        Ok(())
    }

    /// Takes a field under `language`, such as `crossref-fig-title` or `section-title-abstract`.
    pub fn set_term(&mut self, field: &Field, problems: &mut Problems) -> Result<()> {
        if field.is_mapping() {
            let error = field.error("docbuild does not choose among words by their language");
            return Err(error.hint("put this post's words straight under `language:`"));
        }
        let parts = Vec::from_iter(field.key.split('-'));
        let english = match parts[..] {
            ["crossref" | "callout" | "environment", name, "title" | "prefix"]
            | ["section", "title", name]
            | ["title", "block", name]
            | [name @ "toc", "title", _] => english_of(name),
            _ => None,
        };
        let Some(english) = english else {
            problems.notice(field.span, no_effect(&field.key), "delete it");
            return Ok(());
        };
        let word = field.word()?;
        if field.key.ends_with("-prefix") {
            self.prefixes.insert(english.clone(), word.clone());
            // A chapter has no other key for its title.
            if ["ch", "apx"].contains(&parts[1]) {
                self.titles.insert(english, word);
            }
        } else {
            let is_inherited = self.prefixes.get(&english) == self.titles.get(&english);
            if is_inherited {
                self.prefixes.insert(english.clone(), word.clone());
            }
            self.titles.insert(english, word);
        }
        Ok(())
    }
}

/// "Note" for `nte`, and for `note`.
fn english_of(name: &str) -> Option<String> {
    let mut words = WORDS.iter().map(|(key, row)| (*key, in_english(row)));
    let (_, english) = words.find(|(key, word)| *key == name || word.eq_ignore_ascii_case(name))?;
    Some(english.to_string())
}

fn in_english(row: &str) -> &str {
    row.split('|').next().unwrap_or(row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_every_language() {
        for (key, row) in WORDS {
            assert_eq!(row.split('|').count(), LANGUAGES.len(), "{key}");
        }
    }
}
