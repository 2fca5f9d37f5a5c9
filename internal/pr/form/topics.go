package form

import (
	"slices"
	"strings"
)

// Topic is what a heading asks for. The names are stored in pull request bodies.
type Topic string

// The topics that commits can answer.
const (
	Description Topic = "description"
	Reason      Topic = "why"
	Changes     Topic = "changes"
	Breaking    Topic = "breaking"
	Issues      Topic = "issues"
	Tests       Topic = "tests"
	Type        Topic = "type"
)

// The words of headings, in English and in the other usual languages of templates.
const (
	describing = `summary description describe overview tldr dr purpose goal objective about
		beschreibung zusammenfassung descripción resumen descrição resumo résumé descrizione описание
		概要 説明 描述 说明 摘要 概述 개요 설명 요약`
	changing = `what changes change changed changeset solution implementation approach how new done detail details
		änderungen cambios alterações mudanças changements изменения 変更内容 変更点 变更内容 改动 변경 변경사항 작업`
	reasoning = `why motivation motivations reason reasons reasoning rationale problem context background justification
		motivación motivação contexto contexte 背景 目的 动机 배경`
	verifying = `test tests tested testing verify verified verification validation validate validated qa
		pruebas testes тестирование テスト 测试 테스트`
	// filler says nothing about what a heading is for.
	filler = `a an the of your this these that in and or to for with by is are was were be been being has have had it its i we you
		please provide write add explain list give required optional short brief briefly detailed general high level
		pr prs mr pull merge request patch commit code proposed made make making key main major notable included include introduced
		introduce introduces does do did need needed necessary important good kind s tl fix fixes solve solves solved solving
		address addresses accomplish trying feature bug implement implements behavior behaviour statement work works here 사항 내용`
)

// topicOf returns what a heading asks for, or "" if commits cannot tell.
func topicOf(words []string) Topic {
	switch {
	case says(words, "checklist checks screenshot screenshots release changelog reviewer reviewers current facing"):
		return ""
	case says(words, "breaking") && !says(words, "type types"):
		return Breaking
	case says(words, "type types kind category nature tipo 種類 类型 유형") && !says(words, verifying):
		return Type
	case says(words, verifying) && !says(words, "configuration environment"):
		return Tests
	case asksForIssues(words):
		return Issues
	case namesAnotherSubject(words):
		return ""
	case says(words, "problem") && !says(words, "solution"):
		return Reason
	case says(words, describing):
		return Description
	case says(words, reasoning) && !says(words, "what"):
		return Reason
	case says(words, changing):
		return Changes
	}
	return ""
}

func asksForIssues(words []string) bool {
	if says(words, describing+" known jira linear") || says(words, "what why") && !says(words, "issue issues") {
		return false
	}
	return says(words, "issue issues ticket tickets closes resolves 関連issue 关联issue 이슈") ||
		says(words, "fixes related references refs links") && len(words) == 1
}

// namesAnotherSubject tells "Risk summary" and "Database changes" from "Short
// summary" and "Describe your changes".
func namesAnotherSubject(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		known := describing + " " + changing + " " + reasoning + " " + filler
		return strings.Trim(word, "0123456789") != "" && !says([]string{word}, known)
	})
}

// fitAsDescription scores a heading as the place for our main text, which is 0 if
// it asks for something else.
func (s section) fitAsDescription() int {
	words := s.words
	switch topic := topicOf(words); {
	case (topic == Description || topic == Changes) && s.offersKinds():
		return 2
	case topic == Description:
		return 5
	case topic == Changes && (says(words, "what") || !says(words, "how implementation approach detail details")):
		return 4
	case topic == Reason, topic == Changes:
		return 3
	case topic != "",
		says(words, "checklist screenshot screenshots release changelog reviewer reviewers "+
			"current facing additional other else"):
		return 0
	case says(words, "what change changes why"):
		return 2
	case says(words, describing):
		return 1
	}
	return 0
}

// assign gives each topic to the heading that fits it best, and of equals to the first.
func (f Form) assign() map[Topic]section {
	best, bestFit := 0, 0
	for i, s := range f.sections {
		if fit := s.fitAsDescription(); fit > bestFit {
			best, bestFit = i, fit
		}
	}
	assigned := map[Topic]section{Description: f.sections[best]}
	for i, s := range f.sections {
		topic := topicOf(s.words)
		if s.offersKinds() {
			topic = Type
		} else if topic == Description && says(s.words, "purpose goal objective") {
			topic = Reason
		} else if topic == Description { // a second one asks for more detail
			topic = Changes
		}
		if _, taken := assigned[topic]; !taken && topic != "" && i != best {
			assigned[topic] = s
		}
	}
	return assigned
}
