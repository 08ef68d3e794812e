<% macro manifest(quiz, images) %>
<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="<< quiz >>_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="<< quiz >>" type="imsqti_xmlv1p2">
<file href="<< quiz >>/<< quiz >>.xml"/>
<dependency identifierref="<< quiz >>_settings"/>
</resource>
<resource identifier="<< quiz >>_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="<< quiz >>/assessment_meta.xml">
<file href="<< quiz >>/assessment_meta.xml"/>
</resource>
<% for name in images %>
<resource identifier="image_<< name[:-4] >>" type="webcontent" href="images/<< name >>"><file href="images/<< name >>"/></resource>
<% endfor %>
</resources>
</manifest>
<% endmacro %>

<# Results stay hidden, or the first student to finish could pass the solutions on. #>
<% macro settings(quiz, title, description, points) %>
<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="<< quiz >>" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title><< title >></title>
<description><< description >></description>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<hide_results>always</hide_results>
<quiz_type>assignment</quiz_type>
<points_possible><< points >></points_possible>
<show_correct_answers>true</show_correct_answers>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
<assignment identifier="<< quiz >>_assignment">
<title><< title >></title>
<workflow_state>unpublished</workflow_state>
<quiz_identifierref><< quiz >></quiz_identifierref>
<points_possible><< points >></points_possible>
<grading_type>points</grading_type>
<submission_types>online_quiz</submission_types>
</assignment>
</quiz>
<% endmacro %>

<% macro opening(quiz, title) %>
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="<< quiz >>" title="<< title >>">
<qtimetadata><< fact("cc_maxattempts", 1) >></qtimetadata>
<section ident="root_section">
<% endmacro %>

<% macro group(ident, title, points) %>
<section ident="<< ident >>" title="<< title >>">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item><< points >></points_per_item></selection_extension>
</selection></selection_ordering>
<% endmacro %>

<% macro group_end() %>
</section>
<% endmacro %>

<% macro closing() %>
</section>
</assessment>
</questestinterop>
<% endmacro %>

<% macro fact(label, entry) -%>
<qtimetadatafield><fieldlabel><< label >></fieldlabel><fieldentry><< entry >></fieldentry></qtimetadatafield>
<%- endmacro %>

<% macro material(html) -%>
<material><mattext texttype="text/html"><< html >></mattext></material>
<%- endmacro %>

<% macro shows(ident, condition="<other/>" | safe) -%>
<respcondition continue="Yes"><conditionvar><< condition >></conditionvar><displayfeedback feedbacktype="Response" linkrefid="<< ident >>"/></respcondition>
<%- endmacro %>

<% macro scores(condition) -%>
<respcondition continue="No"><conditionvar><< condition >></conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
<%- endmacro %>

<% macro chosen(ident) -%>
<varequal respident="response1"><< ident >></varequal>
<%- endmacro %>

<# `comments` is HTML by the ident that `conditions` show it under. #>
<% macro item(type, common, entry, response, conditions, comments) %>
<item ident="<< common.ident >>" title="<< common.title >>">
<itemmetadata><qtimetadata>
<< fact("question_type", type) >>
<< fact("points_possible", common.points) >>
<< fact("assessment_question_identifierref", common.ident ~ "_ref") >>
</qtimetadata></itemmetadata>
<presentation>
<< material(common.question ~ entry) >>
<< response >></presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
<< shows("general_fb") >>
<< conditions >></resprocessing>
<% for ident, html in [("general_fb", common.solution)] + comments if html %>
<itemfeedback ident="<< ident >>"><flow_mat><< material(html) >></flow_mat></itemfeedback>
<% endfor %>
</item>
<% endmacro %>

<% macro number(entry, low, high, mistakes, common) %>
<% set response %>
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
<% endset %>
<% set within %><vargte respident="response1"><< low >></vargte><varlte respident="response1"><< high >></varlte><% endset %>
<% set conditions %>
<< scores(within) >>
<% if mistakes %>
<< shows("general_incorrect_fb") >>
<% endif %>
<% endset %>
<< item("numerical_question", common, entry, response, conditions, [("general_incorrect_fb", mistakes)]) >>
<%- endmacro %>

<# `right` is a position in `options` and in `feedback`. #>
<% macro choice(options, feedback, right, common) %>
<% set stem = common.ident ~ "_" %>
<% set response %>
<response_lid ident="response1" rcardinality="Single"><render_choice>
<% for html in options %>
<response_label ident="<< stem ~ loop.index0 >>"><< material(html) >></response_label>
<% endfor %>
</render_choice></response_lid>
<% endset %>
<% set comments = [] %>
<% set conditions %>
<% for html in feedback %>
<% if html %>
<% set _ = comments.append((stem ~ loop.index0 ~ "_fb", html)) %>
<< shows(stem ~ loop.index0 ~ "_fb", chosen(stem ~ loop.index0)) >>
<% endif %>
<% endfor %>
<< scores(chosen(stem ~ right)) >>
<% endset %>
<< item("multiple_choice_question", common, "", response, conditions, comments) >>
<%- endmacro %>

<% macro essay(common) %>
<% set response %>
<response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
<% endset %>
<% set conditions %>
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
<% endset %>
<< item("essay_question", common, "", response, conditions, []) >>
<%- endmacro %>
