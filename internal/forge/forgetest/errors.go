package forgetest

import (
	"net/http"
	"strconv"
)

// refusal is GitHub's error envelope.
func refusal(status int, message string, items ...any) reply {
	body := object{
		"message":           message,
		"documentation_url": "https://docs.github.com/rest",
		"status":            strconv.Itoa(status),
	}
	if len(items) > 0 {
		body["errors"] = items
	}
	return reply{status, body}
}

func notFound() reply { return refusal(http.StatusNotFound, "Not Found") }

func unprocessable(message string, items ...any) reply {
	return refusal(http.StatusUnprocessableEntity, message, items...)
}

func invalidRequest() reply { return unprocessable("Invalid request.") }

func validationFailed(items ...any) reply { return unprocessable("Validation Failed", items...) }

func pullProblem(message string) object {
	return object{"resource": "PullRequest", "code": "custom", "message": message}
}

func invalidField(field string) object {
	return object{"resource": "PullRequest", "field": field, "code": "invalid"}
}

func tooLong(field string, limit int) object {
	message := field + " is too long (maximum is " + strconv.Itoa(limit) + " characters)"
	return object{"resource": "Issue", "code": "custom", "field": field, "message": message}
}

// notAccessible refuses a token that lacks the given permission.
func (c *call) notAccessible(permission string) reply {
	if permission != "" {
		c.header.Set("X-Accepted-GitHub-Permissions", permission)
	}
	if c.account.App {
		return refusal(http.StatusForbidden, "Resource not accessible by integration")
	}
	return refusal(http.StatusForbidden, "Resource not accessible by personal access token")
}
