// Mends a spoiled entry of PoCL's cache.
//
// PoCL does not say which files a build uses, and other processes may be using the rest. So the
// build is done again with an empty cache, and the files that it leaves there replace the old ones.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builder/builder.h"

typedef char Path[sizeof settings.cache];

static bool join(Path path, const char *folder, const char *name) {
  return snprintf(path, sizeof(Path), "%s/%s", folder, name) < (int)sizeof(Path);
}

// Moves a file or the files of a folder over those at `to`, or deletes them if that is NULL.
static void move_over(const char *from, const char *to) {
  if (to ? rename(from, to) == 0 : unlink(from) == 0) return;
  DIR *folder = opendir(from);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    Path inner_from, inner_to;
    const char *name = entry->d_name;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && join(inner_from, from, name))
      move_over(inner_from, to && join(inner_to, to, name) ? inner_to : NULL);
  }
  if (folder) closedir(folder);
  remove(from);
}

// Only a build from the usual cache shows that R's process can safely load from it.
Reply *build_afresh(const Request *request) {
  const Settings usual = settings;
  char name[32];
  Path empty;
  snprintf(name, sizeof name, "repair-%ld", (long)getpid());
  if (!join(empty, usual.cache, name)) return ask_once(request);
  memcpy(settings.cache, empty, sizeof empty);
  Reply *reply = ask_once(request);
  settings = usual;
  move_over(empty, reply->outcome == OUTCOME_BUILT ? usual.cache : NULL);
  if (reply->outcome != OUTCOME_BUILT) return reply;
  free(reply);
  return ask_once(request);
}
