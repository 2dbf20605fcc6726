#include "class/table.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>

#include "class/names.hpp"

namespace manygpu::runner {
namespace {

using Members = std::vector<Member>;

// Where one student is stuck. All is empty if they have finished whatever they began. If a file of
// theirs could not be used, and nothing else holds them up, there is only a state.
struct Obstacle {
  std::string lesson, exercise, state, hints;
  std::string exercise_word{};  // A hunt has only one, so its place needs none.

  std::string place() const {
    return exercise_word.empty() ? lesson : text(lesson, ", ", exercise_word, ' ', exercise);
  }
};

const Record* record_in(const Member& member, const Lesson& lesson) {
  const auto found = member.progress.records.find(lesson.name);
  return found == member.progress.records.end() ? nullptr : &found->second;
}

Obstacle obstacle_in(const Lesson& lesson, const Record& record) {
  const std::string hints = text(std::accumulate(record.hints.begin(), record.hints.end(), 0LL));
  if (record.outcome == Outcome::does_not_compile) {
    return {lesson.name, "", "does not compile", hints};
  }
  const auto worst = std::min_element(record.standings.begin(), record.standings.end());
  if (worst == record.standings.end()) return {lesson.name, "", "not checked", hints};
  const std::map<Standing, std::string> states{
      {Standing::wrong, "wrong"}, {Standing::suspect, "may be wrong"}, {Standing::open, "open"}};
  return {lesson.name, text(1 + (worst - record.standings.begin())),
          states.count(*worst) > 0 ? states.at(*worst) : "not checked", hints,
          lesson.kind == Kind::hunt ? "" : lesson.exercise_word()};
}

// In the lesson that they worked on last, or else in the first that they left unfinished.
Obstacle obstacle_of(const Member& member, const std::vector<Lesson>& lessons) {
  Obstacle obstacle;
  for (const Lesson& lesson : lessons) {
    const Record* const record = record_in(member, lesson);
    if (record == nullptr || is_finished(record->outcome)) continue;
    if (obstacle.lesson.empty() || lesson.name == member.progress.latest) {
      obstacle = obstacle_in(lesson, *record);
    }
  }
  if (obstacle.lesson.empty() && !member.unusable.empty()) obstacle.state = "unusable file";
  return obstacle;
}

// Empty where nothing is known, since a 0 would be taken for a result.
std::string finished_count(const Member& member, const std::vector<Lesson>& lessons) {
  if (member.progress.records.empty() && !member.unusable.empty()) return {};
  return text(std::count_if(lessons.begin(), lessons.end(), [&](const Lesson& lesson) {
    return is_finished(member.progress.record_of(lesson).outcome);
  }));
}

// A spreadsheet would take the table's 2/3 for a date.
struct Mark {
  std::string in_table, in_csv;
};

// A check stops at the first fault, so exercises that it did not come to may be right as well. So
// may all but one of the suspects.
Mark exercises_right(const std::vector<Standing>& standings) {
  const auto count = [&](Standing one) {
    return std::count(standings.begin(), standings.end(), one);
  };
  const auto least = count(Standing::passed);
  const auto most = least + count(Standing::unchecked) +
                    std::max<std::ptrdiff_t>(count(Standing::suspect) - 1, 0);
  const std::size_t all = standings.size();
  if (least == most) return {text(least, "/", all), text(least, " of ", all)};
  return {text(least, "-", most, "/", all), text(least, " to ", most, " of ", all)};
}

Mark mark_of(const Member& member, const Lesson& lesson) {
  const Record* const record = record_in(member, lesson);
  if (record == nullptr) {
    const bool unknown = member.unusable.count(lesson.name) > 0 ||
                         member.unusable.count(Member::any_lesson) > 0 ||
                         member.unusable.count(Member::no_lesson) > 0;
    return unknown ? Mark{"!", "unusable file"} : Mark{".", "not started"};
  }
  if (record->outcome == Outcome::passed) return {"ok", "passed"};
  if (record->outcome == Outcome::answer_only) return {"ans", "right answer"};
  if (record->outcome == Outcome::does_not_compile) return {"err", "does not compile"};
  if (record->standings.empty()) return {"?", "not checked"};
  return exercises_right(record->standings);
}

std::size_t letters_in(const std::string& words) {
  const auto begins_letter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(words.begin(), words.end(), begins_letter);
}

std::string aligned(const std::vector<Words>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Words& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], letters_in(row[i]));
  }
  std::string lines;
  for (const Words& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i] + std::string(widths[i] - letters_in(row[i]) + 2, ' ');
    }
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return lines;
}

std::vector<Lesson> begun_by_anyone(const Members& members, std::vector<Lesson> lessons) {
  const auto untouched = [&](const Lesson& lesson) {
    return std::none_of(members.begin(), members.end(), [&](const Member& member) {
      return record_in(member, lesson) != nullptr || member.unusable.count(lesson.name) > 0;
    });
  };
  lessons.erase(std::remove_if(lessons.begin(), lessons.end(), untouched), lessons.end());
  return lessons;
}

Words table_row(const Member& member, const std::vector<Lesson>& lessons) {
  Words row{printable(member.name)};
  for (const Lesson& lesson : lessons) row.push_back(mark_of(member, lesson).in_table);
  const Obstacle obstacle = obstacle_of(member, lessons);
  std::string stuck =
      obstacle.lesson.empty() ? obstacle.state : obstacle.place() + ": " + obstacle.state;
  if (!obstacle.lesson.empty() && obstacle.hints != "0") {
    stuck += text(", ", obstacle.hints, obstacle.hints == "1" ? " hint" : " hints");
  }
  row.insert(row.end(), {finished_count(member, lessons), stuck});
  return row;
}

// The places that hold up most students come first.
std::string crowds(const Members& members, const std::vector<Lesson>& lessons) {
  std::map<std::string, int> counts;
  for (const Member& member : members) ++counts[obstacle_of(member, lessons).place()];
  counts.erase("");
  std::multimap<int, std::string, std::greater<>> ranked;
  for (const auto& [place, count] : counts) ranked.emplace(count, place);
  std::string lines;
  for (const auto& [count, place] : ranked) lines += text("  ", count, " at ", place, '\n');
  return lines.empty() ? "" : "\nStuck:\n" + lines;
}

std::string points_table(const Class& all) {
  if (all.graded.empty() || all.members.empty()) return {};
  std::vector<Words> rows{{"points"}};
  for (const Lesson& lesson : all.graded) rows.front().push_back(lesson.short_name());
  rows.front().emplace_back("total");
  for (const Member& member : all.members) {
    Words& row = rows.emplace_back(Words{printable(member.name)});
    for (const Score& score : member.scores) {
      row.push_back(score.known ? points_text(score.points()) : "?");
    }
    const Total total = total_of(member.scores);
    row.push_back(points_text(total.points) + (total.known ? "" : "+?"));
  }
  const std::vector<Score>& scores = all.members.front().scores;
  Words& last = rows.emplace_back(Words{"out of"});
  for (const Score& score : scores) last.push_back(points_text(score.most()));
  last.push_back(points_text(total_of(scores).most));
  return '\n' + aligned(rows);
}

// A total that is not final stays empty, so that no gradebook takes it for a result.
Words points_cells(const Member& member) {
  Words cells;
  for (const Score& score : member.scores) {
    cells.push_back(score.known ? points_text(score.points()) : "not checked");
  }
  const Total total = total_of(member.scores);
  cells.insert(cells.end(),
               {total.known ? points_text(total.points) : "", points_text(total.most)});
  return cells;
}

// Nobody is stuck in a lesson that was not graded. They stay in the course's order.
std::vector<Lesson> lessons_that_count(const Class& all, std::vector<Lesson> lessons) {
  if (all.graded.empty()) return lessons;
  const auto is_left_out = [&](const Lesson& lesson) {
    return std::none_of(all.graded.begin(), all.graded.end(),
                        [&](const Lesson& graded) { return graded.name == lesson.name; });
  };
  lessons.erase(std::remove_if(lessons.begin(), lessons.end(), is_left_out), lessons.end());
  return lessons;
}

std::string notes_on(const Class& all) {
  std::string lines;
  for (const Member& member : all.members) {
    for (const std::string& note : member.notes) {
      lines += printable(text("  ", member.name, ": ", note)) + '\n';
    }
  }
  if (!all.strays.empty()) {
    lines +=
        printable("  Ignored, since it is not a student's work: " + join(all.strays, ", ")) + '\n';
  }
  return lines.empty() ? "" : "\nNotes:\n" + lines;
}

// A spreadsheet takes =A1 for a formula and 007 for a number, in quotes or not. An apostrophe
// before whatever does not begin with a letter keeps it text.
std::string csv_text(const std::string& words) {
  std::string cell = "\"";
  const unsigned char first = words.empty() ? 'a' : words.front();
  if (std::isalpha(first) == 0 && first < 0x80) cell += '\'';
  for (const char c : printable(words)) cell += std::string(c == '"' ? 2 : 1, c);
  return cell + '"';
}

// It too comes from a student's file.
std::string csv_time(const std::string& time) {
  return time.find_first_not_of("0123456789-:TZ") == std::string::npos ? time : csv_text(time);
}

}  // namespace

std::string class_table(const Class& all, const std::vector<Lesson>& lessons) {
  const std::vector<Lesson> shown = begun_by_anyone(all.members, lessons_that_count(all, lessons));
  std::vector<Words> rows{{"student"}};
  for (const Lesson& lesson : shown) rows.front().push_back(lesson.short_name());
  rows.front().insert(rows.front().end(), {"finished", "stuck at"});
  for (const Member& member : all.members) rows.push_back(table_row(member, shown));
  return aligned(rows) +
         "\nok: passed   ans: right answer, technique not checked   1/3: exercises passed\n"
         "err: does not compile   ?: not checked   .: not started   !: unusable file\n"
         "0-3/4: up to 3 may be right, but the check stopped before it could tell\n" +
         crowds(all.members, shown) + points_table(all) + notes_on(all);
}

std::string class_csv(const Class& all, const std::vector<Lesson>& lessons) {
  // Without the byte-order mark, Excel does not read UTF-8.
  std::string csv = "\xEF\xBB\xBFstudent,finished,stuck_at,exercise,state,hints";
  for (const Lesson& lesson : lessons) csv += ',' + lesson.name;
  csv += ",exported,from,notes";
  for (const Lesson& lesson : all.graded) csv += text(',', lesson.name, "_points");
  csv += all.has_points ? ",total_points,max_points\r\n" : "\r\n";
  const std::vector<Lesson> counted = lessons_that_count(all, lessons);
  for (const Member& member : all.members) {
    const Obstacle obstacle = obstacle_of(member, counted);
    Words row{csv_text(member.name), finished_count(member, lessons),
              obstacle.lesson,       obstacle.exercise,
              obstacle.state,        obstacle.hints};
    for (const Lesson& lesson : lessons) row.push_back(mark_of(member, lesson).in_csv);
    row.insert(row.end(), {csv_time(member.exported), csv_text(member.origin),
                           csv_text(join(member.notes, "; "))});
    if (all.has_points) row.push_back(join(points_cells(member), ","));
    csv += join(row, ",") + "\r\n";
  }
  return csv;
}

}  // namespace manygpu::runner
