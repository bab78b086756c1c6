#pragma once

#include "report/view/showing/copy_edits.hpp"

/// What a copy does in the place of the page's scripts, so that the page can be read.
namespace sitekeep::report {

/// A page whose copy is written, but for the edits.
struct CopiedPage {
  const PageTree& tree;
  Cascade& cascade;
  CopyEdits& edits;
};

// Each of these four says whether it has brought something to light.

/// <html> and <body>, in which our banner stands.
bool show_roots(const CopiedPage& page);
/// The page's main content, if styles hide it; and whatever is cloaked.
///
/// The main content is the only <main>, or three quarters of the text outside menus, headers,
/// footers and dialogs. An element is cloaked by an attribute such as v-cloak, unless it also has a
/// condition such as v-if. Other hidden text, such as a translation, stays hidden.
bool show_waiting_content(const CopiedPage& page);
/// Whatever lies over the whole window, and is not the content.
bool lift_covers(const CopiedPage& page);
/// The closed panels of accordions and tabs.
bool show_sections(const CopiedPage& page);

/// Lets each control open what it says that it opens. False if the page has none.
///
/// A control is known by aria-controls, aria-expanded, or an attribute such as data-bs-toggle. Only
/// a page's first 1,000 work.
bool wire_controls(const CopiedPage& page);

}  // namespace sitekeep::report
