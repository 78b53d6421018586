// Sorts the traits that a failure needs by how much they say about its cause.
#pragma once

#include <set>
#include <string>

#include "src/steer/traits.h"

namespace mpifuzz {

using Words = std::set<std::string>;

struct Gist {
  Words subjects;  // What it is about: awkward values, special types and unusual options.
  Words manner;    // Everyday options and circumstances, which are often only the way to make it show.
  Words calls, constructors, families, leaves;
  Words lone_constructor;  // Of a type of one level.
  bool has_awkward_data = false;
  bool is_of_lifetime = false;   // Something is freed while in use, and the rest is only the way to use it.
  bool is_of_operation = false;  // A predefined operation on a special type, whichever call applies it.
};

Gist GistOf(const Traits& needed);

}  // namespace mpifuzz
